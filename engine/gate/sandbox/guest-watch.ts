// The part of the recorder that instrumented code calls: it notes each branch and its operands, and may force it.

/** JavaScript for the sandbox, in the scope of the rest of the recorder. */
export const GUEST_WATCH = `
const [counts, forced, held, noted] = [create(null), create(null), create(null), create(null)];
const [marks, hints] = [[], []].map((list) => bare(list, null));
let hinting = false;
let subject;

// Marks 0 and 1 are a site's outcomes; 2 is a comparison of equals. Counts are reported at powers of two.
function mark(code) {
  const count = (counts[code] = (counts[code] ?? 0) + 1);
  if (count <= 16 && (count & (count - 1)) === 0) marks[marks.length] = code * 32 + count;
}

// Forcing never contradicts the contract. What it supplied keeps its type and its presence, and a text that it supplied
// stays equal to what it matched: if it allowed anything else here, the search would have brought that.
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
  if (shown(seen) && shown(other)) hints[hints.length] = bare([id, kind, seen, other], null);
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

// A loop that counts to a small number has been run to its end, if any answers can take it there.
const COUNTED = give({});
const SETTLED = give({});
const differ = (a, b) => a !== b;
const small = (value) => typeof value === 'number' && value >= -32 && value <= 32;
const absent = (value) => value === undefined || value === null;

// A field of the input, by its name and its value.
const isField = (id, value) => typeof forced[id]?.field === 'string' && setHas(given, forced[id].field + '=' + value);

// Whether every number that the schema allows in that field gives the same outcome.
function bounded(id, operate, a, b, actual) {
  if (typeof a !== 'number' || typeof b !== 'number' || !isField(id, a)) return false;
  const { low, high } = forced[id];
  return operate(low, b) === actual && operate(high, b) === actual && operate(b < low ? low : b > high ? high : b, b) === actual;
}

function subjectOf(a, b, actual, about) {
  if (about === COUNTED) return actual && small(a) && small(b) ? about : undefined;
  return about ?? (absent(b) || (a === b && typeof a === 'string') ? a : absent(a) ? b : undefined);
}

const comparison = (operate) => (id, a, b, about) => {
  if (hinting && wanted(id, 3)) hint(id, 'equal', a, b);
  if (a === b && typeof a === 'number') mark(id * 4 + 2);
  const actual = operate(a, b);
  if (!forcing) return decide(id, actual);
  return decide(id, actual, bounded(id, operate, a, b, actual) ? SETTLED : subjectOf(a, b, actual, about));
};

// Any flag or count is likely to equal something that was supplied, and that is no sign that it came from there.
const telling = (value) => (typeof value === 'boolean' || typeof value === 'number' ? undefined : value);

function test(id, value, about) {
  const actual = !!value;
  if (hinting && typeof value === 'number' && wanted(id, 3)) hint(id, 'equal', value, 0);
  if (forcing && bounded(id, differ, value, 0, actual)) about = SETTLED;
  return decide(id, actual, about ?? telling(value)) === actual ? value : !actual;
}

function present(id, value, about = typeof value === 'boolean' ? undefined : value) {
  const actual = !absent(value);
  return decide(id, actual, about) === actual ? value : actual ? undefined : Infinity;
}

const unforced = (id, value) => (mark(id * 4), value);

export const watch = Object.freeze({
  __proto__: null,
  test,
  present,
  boolean: (id, value, about) => (typeof value === 'boolean' ? test(id, value, about) : value),
  fallback: (id, value, about) => (value || value === false ? test(id, value, about) : unforced(id, value)),
  optional: (id, value) => (absent(value) ? unforced(id, value) : present(id, value, value)),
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
    return decide(id, key in table, key in table ? telling(key) : undefined);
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
  counted: COUNTED,
  missing(name) { report('missing_global', name); },
  switch: (id, value) => ((held[id] = value), true),
  case(id, label, switchId) {
    const value = held[switchId];
    if (hinting && wanted(id, 3)) hint(id, 'equal', value, label);
    const about = typeof value === 'number' && isField(id, value) ? SETTLED : telling(value);
    return decide(id, value === label, value === label ? about : undefined);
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
    subject = typeof owner === 'function' && args.length === 1 ? args[0] : result && typeof owner === 'object' ? telling(args[0]) : undefined;
    return result;
  },
});
`;
