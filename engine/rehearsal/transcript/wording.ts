// A replayed call in words, for the terminal and the page alike.
import type { Action } from '../../guard/action.ts';
import { isObject, type Json } from '../../input/json.ts';
import { plural, quote } from '../../input/wording.ts';
import { EVERY_NAME, isNamedLikeSecret, markedSecret } from '../redaction/secret-names.ts';
import type { Call } from './conversation.ts';
import type { CallReport } from './replay.ts';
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

function describeCheck(check: string): string {
  if (check.startsWith('field:')) return `the attestation ${check.slice('field:'.length)}`;
  return check.startsWith('rule:') ? 'a rule that reads one' : `the ${check}`;
}

/** What a reader should know beside the verdict. */
export function notesOn({ confirmation, not_assessed, converted }: CallReport): string[] {
  const unassessed = [...new Set(not_assessed?.map(describeCheck))];
  return [
    confirmation ? 'Confirmation inferred: the assistant described this, and the user agreed.' : '',
    unassessed.length > 0 ? `Not assessed, since a transcript cannot hold it: ${unassessed.join(', ')}.` : '',
    converted ? `Written as text, and read as the schema's type: ${converted.join(', ')}.` : '',
  ].filter(Boolean);
}

export function describeCounts(counts: FateCounts, noun: string): string {
  return `${plural(sum(counts), noun)}: ${counts.ok} ok, ${counts.held} held, ${counts.stopped} stopped`;
}
