// RFC 8785, the JSON Canonicalization Scheme.
import canonicalize from 'canonicalize';
import { sha256Hex } from '#sha256';

/** Takes plain JSON data, as `checkJson` admits it. Members that are undefined are left out. */
export function canonical(value: unknown): string {
  // With its keys in order, a value's JSON.stringify is already canonical, and three times as quick.
  return keysInOrder(value) ? JSON.stringify(value) : (canonicalize(value) as string);
}

export function digest(value: unknown): string {
  return sha256Hex(canonical(value));
}

function keysInOrder(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (Array.isArray(value)) return value.every(keysInOrder);
  let previous = '';
  for (const key in value) {
    if (key < previous || !keysInOrder((value as Record<string, unknown>)[key])) return false;
    previous = key;
  }
  return true;
}
