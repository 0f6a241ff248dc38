// JavaScript that runs inside the sandbox before any candidate, to make it the same on every machine.

export const PINNED_TIME = Date.UTC(2026, 0, 15, 12);

/** It expects `report(kind, name)` and `later` in scope, and sets `chanced` when the clock or chance is consulted. */
export const GUEST_ENVIRONMENT = String.raw`{
  const define = (owner, name, value) => Object.defineProperty(owner, name, { value, writable: true, configurable: true });

  // The clock stands still, in UTC. The native local methods would ask the host for its time zone.
  const NOW = ${PINNED_TIME};
  const now = () => ((chanced = true), NOW + later);
  const NativeDate = Date;
  const dates = NativeDate.prototype;
  const nativeParse = NativeDate.parse;
  const parse = (text) => {
    text = String(text).trim();
    if (/^[+-]?\d{4,6}(-\d\d){0,2}$|(Z|GMT|UTC?|\b[ECMP][SD]T)\b|:\d\d(\.\d+)? ?[+-]\d\d/i.test(text)) return nativeParse(text);
    return nativeParse(text + (/\dT\d/i.test(text) ? 'Z' : ' UTC'));
  };
  const timeOf = (parts) => {
    if (parts.length !== 1) return parts.length === 0 ? now() : NativeDate.UTC(...parts);
    const value = parts[0] instanceof NativeDate ? parts[0].getTime() : parts[0]?.valueOf();
    if (parts[0] === null || parts[0] === undefined) return Number(parts[0]);
    return typeof value === 'string' || typeof value === 'object' ? parse(value) : value;
  };
  function PinnedDate(...parts) {
    return new.target ? Reflect.construct(NativeDate, [+timeOf(parts)], new.target) : new PinnedDate().toString();
  }
  PinnedDate.prototype = dates;
  Object.entries({ now, parse, UTC: NativeDate.UTC, name: 'Date' }).forEach((pair) => define(PinnedDate, ...pair));
  for (const name of Object.getOwnPropertyNames(dates)) {
    if (/^[gs]etUTC/.test(name)) define(dates, name.replace('UTC', ''), dates[name]);
    if (/^to(Locale)?(Date|Time)?String$/.test(name)) define(dates, name, dates.toUTCString);
  }
  delete dates.getYear;
  delete dates.setYear;
  define(dates, 'getTimezoneOffset', () => 0);
  define(dates, 'constructor', PinnedDate);
  define(globalThis, 'Date', PinnedDate);
  define(globalThis, 'performance', { now: () => now() - NOW, timeOrigin: NOW });

  let seed = 1;
  define(Math, 'random', () => ((chanced = true), (seed = (seed * 48271) % 2147483647) / 2147483647));

  const levels = 'log info warn error debug trace dir table assert group groupCollapsed groupEnd time timeEnd count';
  define(globalThis, 'console', Object.fromEntries(levels.split(' ').map((level) => [level, () => {}])));

  const clone = (value, seen) => {
    if (typeof value === 'function' || typeof value === 'symbol') throw new DOMException('could not be cloned', 'DataCloneError');
    if (typeof value !== 'object' || value === null) return value;
    if (seen.has(value)) return seen.get(value);
    if (value instanceof NativeDate) return new PinnedDate(value);
    if (value instanceof RegExp) return new RegExp(value);
    if (value instanceof Error) return Object.assign(new Error(value.message), { name: value.name });
    if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return value.slice();
    const copy = value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? [] : {};
    seen.set(value, copy);
    if (value instanceof Map) value.forEach((item, key) => copy.set(clone(key, seen), clone(item, seen)));
    else if (value instanceof Set) value.forEach((item) => copy.add(clone(item, seen)));
    else for (const key of Object.keys(value)) copy[key] = clone(value[key], seen);
    return copy;
  };
  define(globalThis, 'structuredClone', (value) => clone(value, new Map()));

  // Code made from text would not be instrumented.
  for (const example of [function () {}, async function () {}, function* () {}, async function* () {}]) {
    const prototype = Object.getPrototypeOf(example);
    function Refused() {
      report('missing_global', 'Function');
      throw new EvalError('the sandbox makes no code from text');
    }
    Refused.prototype = prototype;
    define(Refused, 'name', prototype.constructor.name);
    define(prototype, 'constructor', Refused);
  }
  define(globalThis, 'Function', Function.prototype.constructor);
  delete globalThis.eval;

  // These would show a candidate the recorder's functions, or whether its own source was instrumented.
  delete Error.prepareStackTrace;
  delete Error.stackTraceLimit;
  define(Function.prototype, 'toString', () => 'function () { [native code] }');
}`;
