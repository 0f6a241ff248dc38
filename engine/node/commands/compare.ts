import type { Problem } from '../../input/error.ts';
import { plural } from '../../input/wording.ts';
import { type ChangedCall, changedCalls } from '../../rehearsal/comparison/changed-calls.ts';
import { weakenings } from '../../rehearsal/comparison/weakenings.ts';
import { conversationsOf } from '../../rehearsal/transcript/rehearse.ts';
import { prepareReplay } from '../../rehearsal/transcript/replay.ts';
import { defineCommand } from '../command.ts';
import { readSource } from '../files.ts';
import { placeOf, warnOf } from '../rehearse-transcripts.ts';
import { readPolicy } from '../shelf.ts';
import { columns, printJsonList, printLines } from '../terminal.ts';

type PlacedChange = ChangedCall & { file: string; line?: number };

const MOST_SHOWN = 50;

export default defineCommand({
  operands: ['BEFORE', 'AFTER [TRANSCRIPT]...'],
  options: { json: { help: 'Print { "changed": [...], "weakenings": [...] }' } },
  notes: [
    'BEFORE and AFTER are policies: files or bundled names.',
    'Exits 1 if a protection was weakened or a call now gets further, 2 for unusable input, and else 0.',
    'A change that cannot be shown to be at least as strict counts as a weakening.',
    '',
    'Example: safestate compare main/policy.yaml policy.yaml logs.jsonl',
  ],
  async run([first, second, ...files], { json }) {
    const [before, after] = [await readPolicy(first), await readPolicy(second)];
    const [replayBefore, replayAfter] = [await prepareReplay(before), await prepareReplay(after)];
    const weakened = weakenings(before, after);
    const unreadable: Problem[] = [];
    const changed: PlacedChange[] = [];
    let runs = 0;
    for (const conversation of conversationsOf(files.map(readSource), unreadable)) {
      const { file, line } = conversation;
      for (const change of changedCalls(runs++, replayBefore(conversation), replayAfter(conversation)))
        changed.push({ file, line, ...change });
    }
    warnOf(unreadable);
    if (json) printJsonList('changed', changed, { weakenings: weakened });
    else {
      printLines([
        weakened.length > 0 ? `${plural(weakened.length, 'protection')} weakened:` : 'No protection is weakened.',
        ...weakened.map(({ action, message }) => `  ${action}: ${message}`),
        ...(runs > 0 ? ['', ...changeLines(changed, runs)] : []),
      ]);
    }
    return weakened.length > 0 || changed.some(({ looser }) => looser) ? 1 : 0;
  },
});

function changeLines(changed: PlacedChange[], runs: number): string[] {
  if (changed.length === 0) return [`No call changes in ${plural(runs, 'run')}.`];
  const spell = ({ fate, reason }: ChangedCall['after']) => (fate === 'stopped' ? `stopped (${reason})` : fate);
  const looser = changed.filter((change) => change.looser);
  const shown = [...looser, ...changed.filter((change) => !change.looser)].slice(0, MOST_SHOWN);
  return [
    `${plural(changed.length, 'call changes', 'calls change')} in ${plural(runs, 'run')}; ${looser.length} now get further:`,
    ...columns(
      shown.map((one) => [
        `  ${placeOf(one)}`,
        `call ${one.call + 1}`,
        one.tool,
        `${spell(one.before)} -> ${spell(one.after)}`,
      ]),
    ),
    ...(changed.length > shown.length ? [`  And ${changed.length - shown.length} more; --json lists them all.`] : []),
  ];
}
