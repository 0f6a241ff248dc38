// CEL as people write it over JSON, with the same result on every machine and a bound on its work.
import { Environment, parse } from '@marcbachmann/cel-js';
import { LIMITS } from '../input/limits.ts';
import type { Matcher } from './pattern.ts';

/** What the evaluation in progress may use. Evaluation is synchronous, so there is only ever one. */
export const running = { fuel: 0, patterns: new Map<string, Matcher>() };

export const METER = 'metered';

/** Built-ins that backtrack or read the machine's time zone, and the functions that stand in for them. */
export const REPLACEMENTS = new Map([
  ['matches', 'matchesLinearly'],
  ['duration', 'briefDuration'],
  ['timestamp', 'timestampInUtc'],
]);

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => finite(a / b),
  '%': (a, b) => finite(a % b),
};

function finite(value: number): number {
  if (!Number.isFinite(value)) throw new RangeError('division by zero');
  return value;
}

function spend<T extends object>(collection: T): T {
  const items: unknown[] = Array.isArray(collection) ? collection : Object.keys(collection);
  // Inner lists and long text count too, or a chain of `map`s could double them for free.
  for (const item of items) {
    running.fuel -= 1 + (Array.isArray(item) ? item.length : typeof item === 'string' ? item.length >> 6 : 0);
  }
  if (running.fuel < 0) throw new RangeError(`the rule looped over more than ${LIMITS.ruleItems} items`);
  return collection;
}

const TIMESTAMP = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(Z|[+-]\d\d:\d\d)?)?$/;

function timestampInUtc(text: string): Date {
  const [, day = '', time = '00:00', zone = 'Z'] = TIMESTAMP.exec(text) ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  // Engines disagree on the 30th of February: some roll it over.
  const dayOfMonth = Number(day.slice(8));
  if (Number.isNaN(date.getTime()) || (dayOfMonth > 28 && new Date(day).getUTCDate() !== dayOfMonth)) {
    throw new RangeError('not an RFC 3339 date or time');
  }
  return date;
}

const LONGEST_DURATION = 40;
const parseDuration = parse('duration(text)');

function briefDuration(text: string): unknown {
  if (text.length > LONGEST_DURATION) throw new RangeError('not a duration');
  return parseDuration({ text });
}

function matchesLinearly(text: string, pattern: string): boolean | undefined {
  return running.patterns.get(pattern)?.(text);
}

function createBase(): Environment {
  const base = new Environment({ homogeneousAggregateLiterals: false, limits: { maxAstNodes: 500 } });
  // A JSON number is a CEL double and a literal such as 2 is an int; CEL itself does not mix them.
  for (const [sign, operate] of Object.entries(ARITHMETIC)) {
    const mixed = (a: number | bigint, b: number | bigint) => operate(Number(a), Number(b));
    base.registerOperator(`double ${sign} int: double`, mixed).registerOperator(`int ${sign} double: double`, mixed);
    if (sign === '%') base.registerOperator('double % double: double', mixed);
  }
  return base
    .registerOperator('double == int', (a: number, b: bigint) => a === Number(b))
    .registerFunction('list.sum(): double', (list: unknown[]) => list.reduce(addNumber, 0))
    .registerFunction(`list.${METER}(): list`, spend)
    .registerFunction(`map.${METER}(): map`, spend)
    .registerFunction('string.matchesLinearly(string): bool', matchesLinearly)
    .registerFunction('matchesLinearly(string, string): bool', matchesLinearly)
    .registerFunction('briefDuration(string): google.protobuf.Duration', briefDuration)
    .registerFunction('timestampInUtc(string): google.protobuf.Timestamp', timestampInUtc)
    .registerFunction('timestampInUtc(double): google.protobuf.Timestamp', (at: number) => new Date(at * 1000))
    .registerFunction('timestampInUtc(int): google.protobuf.Timestamp', (at: bigint) => new Date(Number(at) * 1000));
}

function addNumber(total: number, item: unknown): number {
  if (typeof item !== 'number' && typeof item !== 'bigint') throw new TypeError('sum() needs a list of numbers');
  return total + Number(item);
}

const environments = new Map<string, Environment>();
let base: Environment | undefined;

export function environmentWith(variables: readonly string[]): Environment {
  const key = variables.join();
  let environment = environments.get(key);
  if (!environment) {
    base ??= createBase();
    environment = base.clone();
    for (const name of variables) environment.registerVariable(name, 'dyn');
    environments.set(key, environment);
  }
  return environment;
}
