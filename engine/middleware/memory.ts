import type { Action } from '../guard/action.ts';
import type { Context } from '../rehearsal/context/context.ts';
import { isJudged, TURNS_SENT } from '../rehearsal/jev-request.ts';

/** What the guard knows of the conversation that a call comes from. None of its text goes into the journal. */
export class Memory {
  readonly context: Context;
  userWords: readonly string[] = [];

  constructor(context: Context) {
    this.context = context;
  }

  heard(text: string): void {
    this.context.heard(text);
    this.userWords = [...this.userWords, text].slice(-TURNS_SENT);
  }
}

export function needsMemory(action: Action): boolean {
  const traced = action.grounding.length > 0 || action.reads.some(([root]) => root === 'origins');
  return traced || action.document.fields_from !== undefined || isJudged(action);
}
