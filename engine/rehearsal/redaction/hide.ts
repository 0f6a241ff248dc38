import type { Action } from '../../guard/action.ts';
import { isObject, type Json, type JsonObject } from '../../input/json.ts';
import { Redactor, SHORTEST_TRACED } from './redactor.ts';

const HIDDEN = '[hidden]';

/** For a reader who needs the rest of a call, free text included: blanks its secrets out of any value. */
export function hiderOf(action: Action, args: JsonObject): <T extends Json>(value: T) => T {
  const secrets = new Set(new Redactor().findSecrets(args, action));
  const traced = [...secrets].filter(({ length }) => length >= SHORTEST_TRACED).sort((a, b) => b.length - a.length);
  const hide = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(hide);
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, hide(item)]));
    if (secrets.has(String(value))) return HIDDEN;
    return typeof value === 'string' ? traced.reduce((text, secret) => text.replaceAll(secret, HIDDEN), value) : value;
  };
  return hide as <T extends Json>(value: T) => T;
}
