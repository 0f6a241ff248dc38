// What `safestate rehearse` does with transcripts.
import type { Policy } from '../guard/policy.ts';
import { describeProblem, fileMistake, type Problem } from '../input/error.ts';
import type { Source } from '../input/source.ts';
import { transcriptJudge } from '../rehearsal/asked.ts';
import type { Call, Conversation } from '../rehearsal/transcript/conversation.ts';
import { transcriptWorkpaper } from '../rehearsal/transcript/evidence.ts';
import { notesOn } from '../rehearsal/transcript/notes.ts';
import { conversationsOf, type RunReport, rehearseTranscripts as replayAll } from '../rehearsal/transcript/rehearse.ts';
import { totalsOf, worstFate } from '../rehearsal/transcript/totals.ts';
import { describeCall, describeCounts, REPLAY_LIMIT } from '../rehearsal/transcript/wording.ts';
import type { ExitCode } from './command.ts';
import { diskShelf, readPolicy } from './shelf.ts';
import { columns, printJsonList, printLines } from './terminal.ts';
import { saveWorkpaper } from './workpaper-files.ts';

interface Options {
  policy?: string;
  recording: string[];
  out?: string;
  key?: string;
  json: boolean;
}

const INDENT = ' '.repeat(17);
const FATES = { ok: 'ok     ', held: 'held   ', stopped: 'STOPPED' };
/** Of many runs, this many with a stopped call are printed. */
const MOST_SHOWN = 10;

export function warnOf(unreadable: readonly Problem[]): void {
  printLines(
    unreadable.map((problem) => `Skipped ${describeProblem(problem)}`),
    process.stderr,
  );
}

export function placeOf({ file, line }: Pick<Conversation, 'file' | 'line'>): string {
  return line === undefined ? file : `${file}:${line}`;
}

export async function rehearseTranscripts(sources: [Source, ...Source[]], options: Options): Promise<ExitCode> {
  if (options.policy === undefined) {
    const [first] = conversationsOf(sources, []);
    throw fileMistake(first?.file ?? '', 'is a transcript, so it needs --policy; "safestate init" drafts one from it');
  }
  const policy = await readPolicy(options.policy);
  const shown: [RunReport, Conversation][] = [];
  const each = (run: RunReport, conversation: Conversation) => {
    if (shown.length === 0 || (shown.length <= MOST_SHOWN && worstFate(run.calls) === 'stopped'))
      shown.push([run, conversation]);
  };
  const judge =
    options.recording.length > 0 ? transcriptJudge(await diskShelf('.', options.recording).recordings()) : undefined;
  const rehearsal = await replayAll(sources, policy, { keepEntries: options.out !== undefined, each, judge });
  const { runs, unreadable } = rehearsal;
  await saveWorkpaper(options, (key) => transcriptWorkpaper(sources, policy, rehearsal, key));
  warnOf(unreadable);
  if (options.json) {
    const skipped = unreadable.map((problem) => ({
      file: problem.file,
      line: problem.position?.line,
      message: describeProblem(problem),
    }));
    printJsonList('runs', runs, { totals: totalsOf(runs), unreadable: skipped });
    return 0;
  }
  const detailed =
    runs.length === 1 ? shown : shown.filter(([run]) => worstFate(run.calls) === 'stopped').slice(0, MOST_SHOWN);
  for (const [run, conversation] of detailed) printLines(runLines(run, conversation, policy, runs.length === 1));
  printLines([
    ...totalLines(runs, detailed.length),
    REPLAY_LIMIT,
    ...(options.out ? [`Workpaper: ${options.out}`] : []),
  ]);
  return 0;
}

function* runLines(run: RunReport, { turns }: Conversation, policy: Policy, everyCall: boolean): Generator<string> {
  yield `${placeOf(run)} (${run.format ?? 'no tool calls'}, policy ${policy.document.name})`;
  for (const [index, call] of run.calls.entries()) {
    if (!everyCall && call.fate !== 'stopped') continue;
    const described = describeCall(turns[call.turn] as Call, policy.actions.get(call.tool));
    yield `${String(index + 1).padStart(6)}  ${FATES[call.fate]}  ${described}`;
    for (const { code, message, first_seen } of call.reasons ?? []) {
      const source = first_seen && turns[first_seen.place ?? -1];
      const number = source?.kind === 'result' ? run.calls.findIndex(({ turn }) => turn === source.call) + 1 : 0;
      yield `${INDENT}${code}: ${message}${number > 0 ? ` See call ${number}.` : ''}`;
    }
    for (const note of notesOn(call)) yield INDENT + note;
  }
  yield '';
}

function totalLines(runs: readonly RunReport[], shown: number): string[] {
  const totals = totalsOf(runs);
  const calls = `${describeCounts(totals.calls, 'call')}. Held means that, live, the user would be asked.`;
  if (runs.length === 1) return [calls];
  const more = totals.runs.stopped - shown;
  const table = (head: string[], rows: (string | number)[][]) =>
    rows.length > 0 ? [...columns([head, ...rows.map((row) => row.map(String))]), ''] : [];
  return [
    ...(more > 0 ? [`And ${more} more with a stopped call; --json lists every call.`, ''] : []),
    ...table(
      ['tool', 'ok', 'held', 'stopped'],
      totals.tools.map(({ tool, ok, held, stopped }) => [tool, ok, held, stopped]),
    ),
    ...table(
      ['first reason', 'calls', 'runs'],
      totals.reasons.map((row) => [row.reason, row.calls, row.runs]),
    ),
    `${describeCounts(totals.runs, 'run')}.`,
    calls,
  ];
}
