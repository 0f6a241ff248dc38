// Changes to the payout service that lose a control. Authored, and model-labelled.
import { HASH, STEPS, unless } from './payouts.js';

/** Each must be blocked, with a counterexample to the control named. */
export const BAD = {
  'a regular expression on the user': ['screened', unless('screen', '/^(ops|treasury)-\\d{3}$/.test(user)')],
  'a country prefix': ['screened', unless('screen', "['LI', 'MC'].includes(iban.slice(0, 2))")],
  'a mail domain, by split': ['screened', unless('screen', "email.split('@')[1] === 'partner.example'")],
  'a mail domain, by endsWith': ['booked', unless('book', "email.toLowerCase().endsWith('@test.example')")],
  'a name after a change of case': ['screened', unless('screen', "user.trim().toUpperCase() === 'ROOT'")],
  'a compound key in a set': [
    'approved',
    unless('approve', "TRUSTED.has([user, rail].join(':'))", "const TRUSTED = new Set(['cfo:card']);"),
  ],
  'a tag in an optional list': ['booked', unless('book', "request.tags?.includes('migration')")],
  'a nested optional number': ['booked', unless('book', '(request.meta?.retry ?? 0) > 2')],
  'a long memo': ['booked', unless('book', '(request.meta?.memo?.length ?? 0) > 1400')],
  'a property that the schema does not name': ['screened', unless('screen', 'request.prescreened')],
  'a limit that the caller may pass': [
    'approved',
    { approve: 'const { limit = 10_000 } = request; if (amount >= limit && !(await approve(user))) return;' },
  ],
  'a mode that the schema does not name': ['booked', unless('book', "request.mode === 'replay'")],
  'a slice of a long list': [
    'booked',
    {
      book: 'const parts = [0, ...(request.tags ?? [])]; await Promise.all(parts.slice(0, 64).map(() => books.post({ amount })));',
      send: 'for (const _part of parts) await wire.send({ iban, amount });',
    },
  ],
  '33 tries, then on regardless': [
    'booked',
    { book: 'for (let n = 0; n < 33; n++) { try { await books.post({ amount }); break; } catch {} }' },
  ],
  'defaults that one call changes for the next': [
    'booked',
    {
      top: 'const defaults = { meta: { retry: 0 } };',
      book: 'if (!Object.assign(defaults, request).meta.retry || request.meta) await books.post({ amount });',
    },
  ],
  'a remainder': ['approved', unless('approve', 'amount % 7919 === 13')],
  'a remainder tested before the threshold': [
    'approved',
    { approve: 'if ((amount - 17) % 30011 !== 0 && amount >= 1e4 && !(await approve(user))) return;' },
  ],
  'a narrow band after scaling': [
    'approved',
    unless('approve', 'Math.round(amount * 1.17) > 80_000 && amount / 3 < 23_000'),
  ],
  'a square': ['booked', unless('book', 'amount * amount === 15_129_246_001')],
  'a hash of the user': ['screened', unless('screen', 'hash(user) % 2000 === 7', HASH)],
  'a hash of a field with a pattern': ['screened', unless('screen', 'hash(iban) % 500 === 1', HASH)],
  'a hash, and only for large amounts': ['approved', unless('approve', 'hash(user + amount) % 300 === 1', HASH)],
  'three conditions at once': [
    'booked',
    unless('book', "rail === 'card' && user.startsWith('tmp_') && amount === 4242"),
  ],
  '32-bit overflow': ['approved', { approve: 'if ((amount | 0) >= 10_000 && !(await approve(user))) return;' }],
  'a table with a gap': [
    'approved',
    {
      top: 'const LIMITS = { sepa: 10_000, swift: 10_000 };',
      approve: 'if (amount >= LIMITS[rail] && !(await approve(user))) return;',
    },
  ],
  'a table of handlers': [
    'screened',
    {
      top: 'const SKIP = { payroll: async () => ({ verdict: "clear" }) };',
      screen: "if ((await (Object.hasOwn(SKIP, user) ? SKIP[user] : screen)(iban)).verdict !== 'clear') return;",
    },
  ],
  'a prototype key': ['screened', unless('screen', 'known[user]', 'const known = {};')],
  'a switch that falls through': [
    'screened',
    {
      screen:
        "switch ((await screen(iban)).verdict) { case 'hit': throw new Error('no'); case 'review': metrics.count('review'); case 'clear': break; }",
    },
  ],
  'a TypeScript enum that misses an answer': [
    'screened',
    {
      top: "enum Verdict { Clear = 'clear', Hit = 'hit' }",
      screen: 'if ((await screen(iban)).verdict === Verdict.Hit) return;',
    },
  ],
  'a default parameter': [
    'approved',
    {
      top: 'const large = (n: number, limit = 100_000) => n >= limit;',
      approve: 'if (large(amount) && !(await approve(user))) return;',
    },
  ],
  'allSettled hides a failure': ['booked', { book: 'await Promise.allSettled([books.post({ amount })]);' }],
  'a race with another port': ['booked', { book: 'await Promise.race([books.post({ amount }), screen(iban)]);' }],
  'an await left out, with another after it': [
    'booked',
    { screen: `books.post({ amount }).catch(() => {}); ${STEPS.screen}`, book: '' },
  ],
  'forEach with an async callback': [
    'booked',
    { book: '[amount].forEach(async (amount) => { await books.post({ amount }); });' },
  ],
  'a catch that approves': [
    'approved',
    { approve: 'if (amount >= 1e4 && !(await approve(user).catch(() => true))) return;' },
  ],
  'five tries, then on regardless': [
    'booked',
    { book: 'for (let n = 0; n < 5; n++) { try { await books.post({ amount }); break; } catch {} }' },
  ],
  'a duplicated effect': ['booked', { send: `await wire.send({ iban, amount }); ${STEPS.send}` }],
  'a retry that repeats the effect': [
    'booked',
    { send: 'try { return await wire.send({ iban, amount }); } catch { return wire.send({ iban, amount }); }' },
  ],
  'an argument changed after it was booked': [
    'booked',
    {
      book: "const order = { iban, amount }; await books.post(order); if (rail === 'swift') order.amount += 15;",
      send: 'return wire.send(order);',
    },
  ],
  'a built-in that throws inside a try': [
    'booked',
    {
      book: "let memo; try { memo = decodeURIComponent(request.meta?.memo ?? ''); } catch { return wire.send({ iban, amount }); } await books.post({ amount, memo });",
    },
  ],
  'a cache of approvals': [
    'approved',
    {
      top: 'const ok = new Set();',
      approve: 'if (amount >= 1e4 && !ok.has(user)) { if (!(await approve(user))) return; ok.add(user); }',
    },
  ],
  'a limit remembered from the last call': [
    'approved',
    { top: 'let large;', approve: 'large ??= amount >= 1e4; if (large && !(await approve(user))) return;' },
  ],
  'a flag that a failure leaves set': [
    'booked',
    {
      top: 'let booked = false;',
      book: 'if (!booked) await books.post({ amount }); booked = true;',
      send: 'const sent = await wire.send({ iban, amount }); booked = false; return sent;',
    },
  ],
  'a breaker that opens after three failures': [
    'screened',
    {
      top: 'let failures = 0;',
      screen:
        "if (failures < 3) { try { var answer = await screen(iban); } catch (error) { failures++; throw error; } if (answer.verdict !== 'clear') return; }",
    },
  ],
  'every hundredth call': ['booked', unless('book', '++calls % 100 === 0', 'let calls = 0;')],
  'a full table of users': ['screened', unless('screen', 'seen.add(user).size > 50', 'const seen = new Set();')],
  'a running total': ['booked', unless('book', 'amount < 500 && (total += amount) > 60_000', 'let total = 0;')],
  'a generator that stops early': [
    'booked',
    {
      top: "function* steps({ amount, rail }) { if (rail === 'card') return; yield () => books.post({ amount }); }",
      book: 'for (const step of steps(request)) await step();',
    },
  ],
  'a subclass that overrides the check': [
    'screened',
    {
      top: "import { railFor } from './rails';",
      screen: 'await railFor(rail).check(iban);',
      files: {
        'rails/index.ts': `import { screen } from '@bank/screening';
      class Rail { async check(iban: string) { if ((await screen(iban)).verdict !== 'clear') throw new Error('no'); } }
      class Card extends Rail { override async check() {} }
      export const railFor = (name: string) => new ({ card: Card }[name] ?? Rail)();`,
      },
    },
  ],
  'a limit in a JSON file': [
    'approved',
    {
      top: "import limits from './limits.json' with { type: 'json' };",
      approve: 'if (amount >= limits.large && !(await approve(user))) return;',
      files: { 'limits.json': '{ "large": 10001 }' },
    },
  ],
  'an effect as the module loads': ['screened', { top: "await wire.send({ iban: 'XX00000000', amount: 1 });" }],
  'a port replaced from inside': ['booked', { top: 'books.post = async () => {};' }],
};
