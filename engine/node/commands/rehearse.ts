import { dirname } from 'node:path';
import type { Decision } from '../../guard/decision.ts';
import { readDocument } from '../../input/document.ts';
import { plural } from '../../input/wording.ts';
import { isExecution, workpaperOf } from '../../rehearsal/evidence.ts';
import { type Rehearsal, rehearse } from '../../rehearsal/rehearse.ts';
import { loadScenario, type Scenario } from '../../rehearsal/scenario.ts';
import { mayBeTranscript } from '../../rehearsal/transcript/file.ts';
import { defineCommand } from '../command.ts';
import { readSource } from '../files.ts';
import { stepLines } from '../run-lines.ts';
import { diskShelf, readPolicy } from '../shelf.ts';
import { printJsonList, printLines } from '../terminal.ts';
import { saveWorkpaper, WORKPAPER_OPTIONS } from '../workpaper-files.ts';

export default defineCommand({
  operands: ['FILE...'],
  options: {
    policy: {
      value: 'POLICY',
      help: "A file or a bundled name: required for a transcript, and replaces a scenario's own",
    },
    recording: { value: 'FILE', multiple: true, help: 'A recording of Jev, beside the bundled ones' },
    ...WORKPAPER_OPTIONS,
    json: { help: 'Print { "decisions": [...] } for a scenario, { "runs": [...] } for transcripts' },
  },
  notes: [
    'FILE is a scenario in JSON or YAML, or transcripts in JSON or JSON Lines:',
    'OpenAI chat or Responses, Anthropic, Vercel AI SDK or AgentDojo.',
    'Exits 1 if an "expect" of a scenario did not hold, 2 for unusable input, and else 0.',
    '',
    'Examples: safestate rehearse transfer.yaml --out transfer.workpaper.json',
    '          safestate rehearse logs.jsonl --policy banking',
  ],
  async run([file, ...more], options) {
    const source = readSource(file);
    if (more.length > 0 || mayBeTranscript(source)) {
      const { rehearseTranscripts } = await import('../rehearse-transcripts.ts');
      return rehearseTranscripts([source, ...more.map(readSource)], options);
    }
    const shelf = diskShelf(dirname(file), options.recording);
    const policy = options.policy ? await readPolicy(options.policy) : undefined;
    const scenario = await readDocument(source, (value) => loadScenario(value, shelf, policy));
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
    yield `Step ${index + 1} expected ${scenario.steps[index]?.expect}, and got ${got}.`;
  }
  const expected = scenario.steps.filter((step) => step.expect).length;
  const held = expected > 0 ? ` ${expected - unmet.length} of ${plural(expected, 'expectation')} held.` : '';
  yield `${plural(run.steps.length, 'step')}, ${refused} refused; ${plural(executed, 'execution')}.${held}`;
  if (out) yield `Workpaper: ${out}`;
}
