// The guard keeps values uncopied, so whatever comes from a model or a host is copied and frozen here first.
import { holdsStandIn } from '../guard/stand-in.ts';
import { mistake } from '../input/error.ts';
import { checkJson, isObject, type Json, type JsonObject } from '../input/json.ts';
import { LIMITS } from '../input/limits.ts';

/** Leaves room for what a workpaper puts round a value. */
const DEEPEST = LIMITS.depth - 10;

/** Throws an InputError, which names the place and never the value, for anything that JSON would not keep as it is. */
export function frozenCopy(value: unknown): JsonObject {
  if (!isObject(value)) throw mistake([], 'must be an object');
  const copy = copyOf(value, []) as JsonObject;
  checkJson(copy);
  // It would be shown to the user as "[hidden]", in place of what they are agreeing to.
  if (holdsStandIn(copy)) throw mistake([], 'may not have a key named $hidden');
  return copy;
}

function copyOf(value: unknown, path: (string | number)[]): Json {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  // JSON has no -0, and what runs must be what the journal holds.
  if (typeof value === 'number') return value + 0;
  if (path.length >= DEEPEST) throw mistake(path.slice(0, 4), `is nested more than ${DEEPEST} levels deep`);
  if (Array.isArray(value)) return Object.freeze(Array.from(value, (item, i) => copyOf(item, [...path, i]))) as Json[];
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (kind !== 'Object' || typeof (value as { toJSON?: unknown }).toJSON === 'function') {
    throw mistake(path, `must be plain JSON data, not ${kind === 'Object' ? 'an object with toJSON' : kind}`);
  }
  const members = Object.entries(value as object).filter(([, member]) => member !== undefined);
  return Object.freeze(Object.fromEntries(members.map(([key, member]) => [key, copyOf(member, [...path, key])])));
}
