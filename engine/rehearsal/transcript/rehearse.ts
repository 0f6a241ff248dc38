// Files of transcripts under one policy. Conversations are read one at a time, and only their reports are kept.
import type { Entry } from '../../guard/decision.ts';
import type { Policy } from '../../guard/policy.ts';
import { InputError, mistake, type Problem } from '../../input/error.ts';
import { LIMITS } from '../../input/limits.ts';
import type { Source } from '../../input/source.ts';
import type { Progress } from '../../workpaper/integrity.ts';
import type { Conversation } from './conversation.ts';
import { conversationsIn } from './file.ts';
import { type CallReport, prepareReplay, type ReplayOptions } from './replay.ts';

export interface RunReport extends Pick<Conversation, 'file' | 'line' | 'format'> {
  calls: CallReport[];
}

export interface TranscriptRehearsal {
  runs: RunReport[];
  unreadable: Problem[];
  /** Empty unless they were asked for. */
  entries: Entry[];
  /** The first entry of each run. */
  starts: number[];
}

interface Options extends Pick<ReplayOptions, 'judge'> {
  keepEntries?: boolean;
  /** Told of each run, while its conversation is still at hand. */
  each?(run: RunReport, conversation: Conversation): void;
  progress?: Progress;
}

/** One bad file among several is reported like a bad line. Throws an InputError when nothing can be read. */
export function* conversationsOf(
  sources: readonly Source[],
  unreadable: Problem[],
  progress?: Progress,
): Generator<Conversation> {
  const total = sources.reduce((sum, { text }) => sum + text.length, 0);
  let before = 0;
  let failed = 0;
  for (const source of sources) {
    try {
      yield* conversationsIn(source, {
        unreadable: (problem) => unreadable.push(problem),
        progress: progress && ((done) => progress(before + done, total)),
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (++failed === sources.length) throw failed === 1 ? error : new InputError([...unreadable, ...error.problems]);
      unreadable.push(...error.problems);
    }
    before += source.text.length;
    progress?.(before, total);
  }
}

export async function rehearseTranscripts(
  sources: readonly Source[],
  policy: Policy,
  options: Options = {},
): Promise<TranscriptRehearsal> {
  const replay = await prepareReplay(policy);
  const rehearsal: TranscriptRehearsal = { runs: [], unreadable: [], entries: [], starts: [] };
  const { runs, unreadable, starts } = rehearsal;
  const entries = options.keepEntries ? rehearsal.entries : undefined;
  for (const conversation of conversationsOf(sources, unreadable, options.progress)) {
    const { file, line, format } = conversation;
    if (entries) starts.push(entries.length);
    const calls = replay(conversation, { prefix: `${runs.length + 1}.`, entries, judge: options.judge });
    if (entries && entries.length > LIMITS.entries) {
      throw mistake([], `a workpaper may have at most ${LIMITS.entries} entries; split the transcripts`);
    }
    const run = { file, line, format, calls };
    runs.push(run);
    options.each?.(run, conversation);
  }
  return rehearsal;
}
