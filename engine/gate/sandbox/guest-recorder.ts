// JavaScript that runs inside the sandbox: the ports' stand-ins, and what instrumented code calls.
// A candidate may replace any built-in, so this takes what it needs first and keeps its state in closures.
// Calls to ports go straight out to the host, where nothing in the sandbox can alter them.
import { GUEST_ENVIRONMENT } from './guest-environment.ts';
import { GUEST_WATCH } from './guest-watch.ts';

const BASICS = `
const { apply, get, set } = Reflect;
const { parse, stringify } = JSON;
const { create, defineProperty, hasOwn, keys, setPrototypeOf: bare } = Object;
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
  if (value !== undefined && value !== null) setAdd(given, value);
  return value;
}
// Text that picks a row of a table is the contract's or the source's own, unless the clock or chance may have made it.
let chanced = false;
let later = 0;
const fixedKey = (key) => typeof key === 'string' && (!chanced || setHas(given, key));
const revive = (_key, value) => give(value);
function reviveField(key, value) {
  if (typeof value === 'number') give(key + '=' + value);
  if (typeof value === 'string' || isArray(value)) give(key + '.length=' + value.length);
  return give(value);
}
const supplied = (json, note = revive) => (json === '' ? undefined : forcing ? parse(json, note) : parse(json));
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

const DRIVER = `
let entry;

export function configure(json) {
  const settings = parse(json);
  ({ hinting, locating } = settings);
  for (let i = 0; i < settings.forced.length; i++) forced[settings.forced[i].id] = settings.forced[i];
  forcing = settings.forced.length > 0;
  later = settings.later;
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
    await entry(supplied(json, reviveField));
    if (locating) host('end', 'returned');
  } catch {}
}

export const collect = () => stringify(bare([marks, hints, chanced], null));
`;

export const GUEST_RECORDER = [BASICS, GUEST_ENVIRONMENT, PORTS, GUEST_WATCH, DRIVER].join('\n');
