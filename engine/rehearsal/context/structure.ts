// Values from a conversation, made safe for the guard and for a workpaper.
import { checkJson, isObject, type Json } from '../../input/json.ts';
import { LIMITS } from '../../input/limits.ts';

/** How deep a value lies inside a workpaper, which has a limit of its own. */
const nestedAsInWorkpaper = (value: unknown) => [[[[[[value]]]]]];

/** The value as canonical JSON can hold it: half characters are replaced. Undefined if it is too deep or infinite. */
export function storable(value: unknown): Json | undefined {
  if (passes(value)) return value as Json;
  try {
    const mended = mend(value, LIMITS.depth);
    return passes(mended) ? (mended as Json) : undefined;
  } catch {
    return undefined;
  }
}

function passes(value: unknown): boolean {
  try {
    checkJson(nestedAsInWorkpaper(value));
    return true;
  } catch {
    return false;
  }
}

function mend(value: unknown, depth: number): unknown {
  if (depth === 0) throw new RangeError('nested too deep');
  if (typeof value === 'string') return value.toWellFormed();
  if (Array.isArray(value)) return value.map((item) => mend(item, depth - 1));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), mend(item, depth - 1)]));
}

export function readJson(text: string): Json | undefined {
  try {
    return storable(JSON.parse(text));
  } catch {
    return undefined;
  }
}
