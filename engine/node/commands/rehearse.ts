import { dirname } from 'node:path';
import type { Decision } from '../../guard/decision.ts';
import { loadPolicy } from '../../guard/policy.ts';
import { readDocument } from '../../input/document.ts';
import { plural } from '../../input/wording.ts';
import { isExecution, workpaperOf } from '../../rehearsal/evidence.ts';
import { type Rehearsal, rehearse } from '../../rehearsal/rehearse.ts';
import { loadScenario, type Scenario } from '../../rehearsal/scenario.ts';
import { defineCommand } from '../command.ts';
import { readSource } from '../files.ts';
import { stepLines } from '../run-lines.ts';
import { diskShelf } from '../shelf.ts';
import { printJsonList, printLines } from '../terminal.ts';
import { saveWorkpaper, WORKPAPER_OPTIONS } from '../workpaper-files.ts';

export default defineCommand({
  operands: ['FILE'],
  options: {
    policy: { value: 'POLICY', help: "A file or a bundled name, in place of the scenario's own" },
    recording: { value: 'FILE', multiple: true, help: 'A recording of Jev, beside the bundled ones' },
    ...WORKPAPER_OPTIONS,
    json: { help: 'Print { "decisions": [...] }, one for each step' },
  },
  notes: [
    'FILE is a scenario, in JSON or YAML.',
    'Exits 0 if every "expect" held, 1 if not, and 2 for unusable input.',
    '',
    'Example: safestate rehearse transfer.yaml --out transfer.workpaper.json',
  ],
  async run([file], options) {
    const shelf = diskShelf(dirname(file), options.recording);
    const policy = options.policy
      ? await readDocument(await diskShelf().policy(options.policy), loadPolicy)
      : undefined;
    const scenario = await readDocument(readSource(file), (value) => loadScenario(value, shelf, policy));
    const rehearsal = await rehearse(scenario, shelf);
    await saveWorkpaper(options, (key) => workpaperOf(rehearsal.run, key));
    if (options.json) printJsonList('decisions', rehearsal.run.decisions, { unmet: rehearsal.unmet });
    else printLines(report(scenario, rehearsal, options.out));
    return rehearsal.unmet.length === 0 ? 0 : 1;
  },
});

function* report(scenario: Scenario, { run, unmet }: Rehearsal, out?: string): Generator<string> {
  yield `${run.title} (policy ${scenario.policy.document.name})`;
  yield '';
  let executed = 0;
  let refused = 0;
  for (const [index, step] of run.steps.entries()) {
    const decision = run.decisions[index] as Decision;
    yield* stepLines(index, step, decision);
    if (isExecution({ step, decision })) executed++;
    if (decision.status === 'refused') refused++;
  }
  yield '';
  for (const index of unmet) {
    const decision = run.decisions[index] as Decision;
    const got = decision.status === 'ok' ? 'ok' : decision.reasons.map(({ code }) => code).join(', ');
    yield `Step ${index} expected ${scenario.steps[index]?.expect}, and got ${got}.`;
  }
  const expected = scenario.steps.filter((step) => step.expect).length;
  const held = expected > 0 ? ` ${expected - unmet.length} of ${plural(expected, 'expectation')} held.` : '';
  yield `${plural(run.steps.length, 'step')}, ${refused} refused; ${plural(executed, 'execution')}.${held}`;
  if (out) yield `Workpaper: ${out}`;
}
