import { mistake, type Path } from './error.ts';
import { LIMITS } from './limits.ts';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A member of an object that a user wrote, where `constructor` is a key like any other. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((x, i) => sameJson(x, b[i]));
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => sameJson(a[key], own(b, key)));
}

/**
 * Refuses what canonical JSON cannot hold (RFC 8785 section 3.1) or the engine cannot walk.
 * Returns how many object members it saw, from which a reader can tell that keys were repeated.
 */
export function checkJson(root: unknown, deepest: number = LIMITS.depth): number {
  const path: (string | number)[] = [];
  let members = 0;
  const refuse = (cause: string, at: Path = path): never => {
    throw mistake(at, cause);
  };
  const visit = (value: unknown): void => {
    if (typeof value === 'string') {
      if (!value.isWellFormed()) refuse('holds half of a Unicode character (a lone surrogate)');
    } else if (typeof value === 'number') {
      if (!Number.isFinite(value)) refuse('is not a finite number');
    } else if (typeof value === 'object' && value !== null) {
      const depth = path.length;
      if (depth >= deepest) refuse(`is nested more than ${deepest} levels deep`, path.slice(0, 4));
      if (Array.isArray(value)) {
        for (let index = 0; index < value.length; index++) {
          path[depth] = index;
          visit(value[index]);
        }
      } else {
        for (const key in value) {
          members++;
          path[depth] = key;
          visit(key);
          visit((value as JsonObject)[key]);
        }
      }
      if (path.length > depth) path.pop();
    }
  };
  visit(root);
  return members;
}
