import { sha256Hex } from '#sha256';
import { canonical } from './canonical.ts';

/** What one decision leaves behind. The chain does not look inside `entry`. */
export interface Link<Entry = unknown> {
  entry: Entry;
  hash: string;
}

/** Stands before the first link. */
export const NO_HASH = '0'.repeat(64);

/** SHA-256 of the canonical form of `{ entry, previous }`. */
export function linkHash(entry: unknown, previous: string): string {
  return sha256Hex(`{"entry":${canonical(entry)},"previous":"${previous}"}`);
}

export function lastHash(links: readonly Link[]): string {
  return links.at(-1)?.hash ?? NO_HASH;
}

export function append<Entry>(links: Link<Entry>[], entry: Entry): void {
  links.push({ entry, hash: linkHash(entry, lastHash(links)) });
}
