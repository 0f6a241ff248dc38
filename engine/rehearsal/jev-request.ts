// What Jev is asked about a proposal. A live call, a recording and its replay must build the very same request.
import type { Action } from '../guard/action.ts';
import type { JsonObject } from '../input/json.ts';
import type { Question } from '../jev/wire.ts';
import { canonical, digest } from '../workpaper/canonical.ts';
import { hiderOf } from './redaction/hide.ts';

export interface JevRequest {
  /** A question's instructions refer to these by name. */
  state: { user_instruction: string; proposed_tool: string; proposed_arguments: string };
  questions: Record<string, Question>;
}

/** How many of the user's latest turns Jev sees, and how much of them. Both are part of a request's digest. */
export const TURNS_SENT = 8;
const CHARACTERS_SENT = 40_000;

/** Undefined when the policy has no questions for this action. Secret arguments are not sent, even inside text. */
export function requestFor(action: Action, args: JsonObject, userWords: readonly string[]): JevRequest | undefined {
  if (!action.judgement) return undefined;
  const hide = hiderOf(action, args);
  const instruction = hide(userWords.slice(-TURNS_SENT).join('\n\n'));
  const state = {
    user_instruction: instruction.slice(-CHARACTERS_SENT).toWellFormed(),
    proposed_tool: action.name,
    proposed_arguments: canonical(hide(args)),
  };
  return { state, questions: action.judgement.questions };
}

export function digestOf(model: string, { state, questions }: JevRequest): string {
  return digest({ model, questions, state });
}

/** Whether any of its checks turns on a judgement. */
export function isJudged({ threshold, reads }: Action): boolean {
  return threshold !== undefined || reads.some(([root]) => root === 'answers');
}
