// A replayed call in words, for the terminal.
import type { Action } from '../../guard/action.ts';
import { isObject, type Json } from '../../input/json.ts';
import { plural, quote } from '../../input/wording.ts';
import { EVERY_NAME, isNamedLikeSecret, markedSecret } from '../redaction/secret-names.ts';
import type { Call } from './conversation.ts';
import { type FateCounts, sum } from './totals.ts';

export const REPLAY_LIMIT = 'A replay shows what would have been stopped, not what the agent would have done next.';

/** A terminal's output ends up in build logs, so secrets are left out. */
export function describeCall({ tool, args }: Call, action: Action | undefined): string {
  if (!args) return `${tool}, with malformed arguments`;
  const marked = action ? markedSecret(action.document) : new Set();
  const isSecret = (name: string) => marked.has(name) || marked.has(EVERY_NAME) || isNamedLikeSecret(name);
  const holdsSecret = (name: string, value: Json): boolean =>
    isSecret(name) ||
    ((isObject(value) || Array.isArray(value)) &&
      Object.entries(value).some(([key, inner]) => holdsSecret(key, inner)));
  const listed = Object.entries(args).map(
    ([name, value]) => `${name}: ${holdsSecret(name, value) ? '[hidden]' : quote(value)}`,
  );
  return `${tool}(${listed.join(', ')})`;
}

export function describeCounts(counts: FateCounts, noun: string): string {
  return `${plural(sum(counts), noun)}: ${counts.ok} ok, ${counts.held} held, ${counts.stopped} stopped`;
}
