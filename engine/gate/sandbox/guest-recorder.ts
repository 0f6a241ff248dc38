// JavaScript that runs inside the sandbox: the ports' stand-ins, and what instrumented code calls.
// A candidate may replace any built-in, so this takes what it needs first and keeps its state in closures.
// Calls to ports go straight out to the host, where nothing in the sandbox can alter them.
import { GUEST_ENVIRONMENT } from './guest-environment.ts';

const BASICS = `
const { apply, get, set } = Reflect;
const { parse, stringify } = JSON;
const { create, defineProperty, hasOwn, keys } = Object;
const { isArray } = Array;
const [NativeError, NativePromise, NativeProxy, NativeString] = [Error, Promise, Proxy, String];
const method = (native) => Function.prototype.call.bind(native);
const [setHas, setAdd, setEach] = ['has', 'add', 'forEach'].map((name) => method(Set.prototype[name]));
const mapEach = method(Map.prototype.forEach);
const patternOf = method(Object.getOwnPropertyDescriptor(RegExp.prototype, 'source').get);

let host;
export const connect = (to) => { host = to; };
const report = (kind, name) => host('report', kind, name, NativeString(new NativeError().stack));

// The name that typeof is asking about: testing for something is only a branch.
let excused;
// Listed now: a name added to a prototype later must not hide a missing global or member of that name.
const [OF_OBJECTS, OF_FUNCTIONS] = [Object, Function].map(({ prototype }) => new Set(Object.getOwnPropertyNames(prototype)));
const inherited = (target, name) =>
  typeof name === 'symbol' || setHas(OF_OBJECTS, name) || (typeof target === 'function' && setHas(OF_FUNCTIONS, name));

// What the contract supplied: the input, the ports' answers, and what a table holds under one of those.
const given = new Set();
let forcing = false;
function give(value) {
  if ((forcing || typeof value === 'object' || typeof value === 'function') && value && value !== true) setAdd(given, value);
  return value;
}
// Text that picks a row of a table is the contract's or the source's own, unless the clock or chance may have made it.
let chanced = false;
const fixedKey = (key) => typeof key === 'string' && (!chanced || setHas(given, key));
const revive = (_key, value) => give(value);
const supplied = (json) => (json === '' ? undefined : forcing ? parse(json, revive) : parse(json));
`;

const PORTS = `
const pending = create(null);
let calls = 0;
let locating = false;

const plainNumbers = (_key, value) => (typeof value === 'bigint' ? +NativeString(value) : value);
function asJson(value) {
  try { return stringify(value) ?? 'null'; } catch {}
  try { return stringify(value, plainNumbers) ?? 'null'; } catch {}
  return 'null';
}

function answer(reply, name) {
  if (reply === '!') throw new NativeError(name + ' failed');
  return supplied(reply);
}

function standIn(index, name, isAsync) {
  return function (...args) {
    let json = '';
    for (let i = 0; i < args.length; i++) json += (i ? ',' : '') + asJson(args[i]);
    const reply = locating ? host(index, json, new NativeError().stack) : host(index, json);
    if (!isAsync) return answer(reply, name);
    return new NativePromise((resolve, reject) => {
      pending[calls++] = () => {
        try { resolve(answer(reply, name)); } catch (error) { reject(error); }
      };
    });
  };
}

export function port(label, { call, members }) {
  const target = call ? standIn(call[0], label, call[1]) : {};
  for (let i = 0; i < members.length; i++) {
    const value = port((label ? label + '.' : '') + members[i][0], members[i][1]);
    defineProperty(target, members[i][0], { __proto__: null, value, writable: true, enumerable: true, configurable: true });
  }
  return give(new NativeProxy(target, {
    __proto__: null,
    get(target, name) {
      const asked = name === excused || name === 'then' || name === 'toJSON';
      if (asked || hasOwn(target, name) || inherited(target, name)) return target[name];
      report('undeclared_member', (label ? label + '.' : '') + name);
    },
  }));
}

export const settle = (call) => pending[call]();
`;

const WATCH = `
const [counts, forced, held, noted] = [create(null), create(null), create(null), create(null)];
let marks = '';
let hints = '';
let hinting = false;
let subject;

// Marks 0 and 1 are a site's outcomes; 2 is a comparison of equals. Counts are reported at powers of two.
function mark(code) {
  const count = (counts[code] = (counts[code] ?? 0) + 1);
  if (count <= 16 && (count & (count - 1)) === 0) marks += ',' + (code * 32 + count);
}

// Forcing never contradicts the contract: a test of the type or presence of what it supplied stays as it is.
function decide(id, actual, about) {
  const force = forced[id];
  if (force !== undefined && force.times > 0 && force.outcome !== actual && !setHas(given, about)) {
    force.times--;
    actual = force.outcome;
  }
  mark(id * 4 + (actual ? 1 : 0));
  return actual;
}

const shown = (value) => (typeof value === 'number' ? value - value === 0 : typeof value === 'string' && value.length < 20000);
const wanted = (id, most) => (noted[id] = (noted[id] ?? 0) + 1) <= most;
function hint(id, kind, seen, other) {
  if (shown(seen) && shown(other)) hints += ',[' + id + ',"' + kind + '",' + stringify(seen) + ',' + stringify(other) + ']';
}

function hintMembers(id, key, table) {
  let left = 40;
  const offer = (member) => left-- > 0 && hint(id, 'equal', key, member);
  if (isArray(table)) hint(id, 'member', key, 0);
  if (isArray(table)) for (let i = 0; i < table.length && left > 0; i++) offer(table[i]);
  try { setEach(table, offer); } catch {}
  try { mapEach(table, (_value, member) => offer(member)); } catch {}
  if (isArray(table) || typeof table !== 'object' || table === null) return;
  for (let names = keys(table), i = 0; i < names.length && left > 0; i++) offer(names[i]);
}

function hintMethod(id, owner, first, second) {
  if (typeof owner === 'string') hint(id, 'part', owner, first);
  else if (typeof owner === 'function') hintMembers(id, second, first);
  else hintMembers(id, first, owner);
  try { hint(id, 'pattern', first, patternOf(owner)); } catch {}
  try { hint(id, 'pattern', owner, patternOf(first)); } catch {}
}

// Each row of a table that is hit counts as ground of its own.
function hit(id, key) {
  if (shown(key) && wanted(-1 - id, 2)) hint(id, 'hit', key, 0);
}

const comparison = (operate) => (id, a, b, about) => {
  if (hinting && wanted(id, 3)) hint(id, 'equal', a, b);
  if (a === b && typeof a === 'number') mark(id * 4 + 2);
  return decide(id, operate(a, b), about ?? (b === undefined || b === null ? a : a === undefined || a === null ? b : undefined));
};

function test(id, value, about) {
  const actual = !!value;
  if (hinting && typeof value === 'number' && wanted(id, 3)) hint(id, 'equal', value, 0);
  return decide(id, actual, about ?? (typeof value === 'number' ? undefined : value)) === actual ? value : !actual;
}

function present(id, value) {
  const actual = value !== undefined && value !== null;
  return decide(id, actual, value) === actual ? value : actual ? undefined : Infinity;
}

const unforced = (id, value) => (mark(id * 4), value);

export const watch = Object.freeze({
  __proto__: null,
  test,
  present,
  boolean: (id, value, about) => (typeof value === 'boolean' ? test(id, value, about) : value),
  fallback: (id, value, about) => (value || value === false ? test(id, value, about) : unforced(id, value)),
  optional: (id, value) => (value === undefined || value === null ? unforced(id, value) : present(id, value)),
  '===': comparison((a, b) => a === b),
  '!==': comparison((a, b) => a !== b),
  '==': comparison((a, b) => a == b),
  '!=': comparison((a, b) => a != b),
  '<': comparison((a, b) => a < b),
  '<=': comparison((a, b) => a <= b),
  '>': comparison((a, b) => a > b),
  '>=': comparison((a, b) => a >= b),
  instanceof: (id, a, b) => decide(id, a instanceof b),
  in(id, key, table) {
    if (hinting && wanted(id, 2)) hintMembers(id, key, table);
    return decide(id, key in table);
  },
  '%'(id, a, b) {
    if (hinting && wanted(id, 1)) hint(id, 'modulus', a, b);
    return a % b;
  },
  excuse(name) { excused = name; },
  typeof(_excused, value) {
    excused = undefined;
    return typeof (subject = value);
  },
  subject: () => subject,
  switch: (id, value) => ((held[id] = value), true),
  case(id, label, switchId, closed) {
    const value = held[switchId];
    if (hinting && wanted(id, 3)) hint(id, 'equal', value, label);
    return decide(id, value === label, closed && value === label && typeof value === 'string' ? value : undefined);
  },
  tried(id) {
    if (decide(id, false)) throw new NativeError('forced');
  },
  caught(id) { mark(id * 4 + 1); },
  table: (id, table) => (held[id] = table),
  key(id, key) {
    const table = held[id];
    if (typeof table !== 'object' || table === null) return key;
    if (hinting && wanted(id, 2)) isArray(table) ? hint(id, 'equal', key, table.length - 1) : hintMembers(id, key, table);
    if (shown(key) && !isArray(table) && hasOwn(table, key)) {
      hit(id, key);
      if (forcing && fixedKey(key)) give(table[key]);
    }
    return key;
  },
  argument(id, value) {
    if (hinting && wanted(id, 3)) hintMethod(id, held[id], value);
    return value;
  },
  method(id, owner, name, ...args) {
    const result = apply(owner[name], owner, args);
    if (hinting && wanted(id, 3)) hintMethod(id, owner, args[0], args[1]);
    if (result && typeof owner === 'object') hit(id, args[0]);
    if (forcing && name === 'get' && fixedKey(args[0])) give(result);
    subject = args[0];
    return result;
  },
});
`;

const DRIVER = `
let entry;

export function configure(json) {
  const settings = parse(json);
  ({ hinting, locating } = settings);
  for (let i = 0; i < settings.forced.length; i++) forced[settings.forced[i].id] = settings.forced[i];
  forcing = settings.forced.length > 0;
}

// A read of a global that is not there ends at this prototype, so even one inside a try is heard of.
export function watchGlobals(json) {
  const own = new Set(parse(json));
  Object.setPrototypeOf(globalThis, new Proxy(Object.getPrototypeOf(globalThis), {
    __proto__: null,
    get(target, name, receiver) {
      if (inherited(target, name) || name === excused || setHas(own, name)) return get(target, name, receiver);
      report('missing_global', name);
      throw new ReferenceError(name + ' is not defined');
    },
    set: (target, name, value, receiver) => set(target, name, value, receiver),
  }));
  const guarded = (change) => (target, prototype) => {
    if (target === realm) report('evades_instrumentation', 'globalThis');
    return change(target, prototype);
  };
  const [realm, assign] = [globalThis, guarded(Reflect.setPrototypeOf)];
  for (const owner of [Object, Reflect]) owner.setPrototypeOf = guarded(owner.setPrototypeOf);
  defineProperty(Object.prototype, '__proto__', {
    set(prototype) { if (typeof prototype === 'object' || typeof prototype === 'function') assign(this, prototype); },
  });
}

export async function load(json) {
  const [module, name] = parse(json);
  calls = 0;
  try {
    entry = (await import(module))[name];
    host('end', typeof entry === 'function' ? 'returned' : 'absent');
  } catch (error) {
    host('end', 'threw', NativeString(error), NativeString(error?.stack));
  }
}

export async function invoke(json) {
  calls = 0;
  try {
    await entry(supplied(json));
    if (locating) host('end', 'returned');
  } catch {}
}

export const collect = () => '[[0' + marks + '],[0' + hints + ']]';
`;

export const GUEST_RECORDER = [BASICS, GUEST_ENVIRONMENT, PORTS, WATCH, DRIVER].join('\n');
