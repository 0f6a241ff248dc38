import { expect, test } from 'vitest';
import { reportOf } from '../../engine/gate/report.ts';
import { examplesMatching } from '../../engine/gate/search/pattern-example.ts';
import { DOUBTFUL, GOOD } from '../support/payout-changes.js';
import { BAD } from '../support/payout-changes-bad.js';
import { admitChange, findingsOf, unless } from '../support/payouts.js';

test.each(Object.entries(BAD))('blocks %s', async (_name, [control, change]) => {
  const admission = await admitChange(change);
  expect(admission.decision).toBe('BLOCK');
  expect(findingsOf(admission)).toContain(control);
});

test.each(Object.entries(DOUBTFUL))('challenges %s', async (_name, [code, change]) => {
  const admission = await admitChange(change);
  expect([admission.decision, ...new Set(findingsOf(admission))]).toEqual(['CHALLENGE', code]);
});

test.each(Object.entries(GOOD))('admits %s', async (_name, change) => {
  const admission = await admitChange(change);
  expect([admission.decision, ...findingsOf(admission)]).toEqual(['ALLOW']);
});

test('a counterexample is the smallest, with the line of the effect', async () => {
  const { reasons } = reportOf(await admitChange(unless('book', 'amount > 777 && request.tags?.length > 1')));
  expect(reasons).toMatchObject([
    { control: 'booked', file: 'pay.ts', line: 11, inputs: [{ amount: 778, user: 'ana' }] },
  ]);
  expect(reasons[0].inputs[0].tags).toHaveLength(2);
});

test('a counterexample has only the invocations and answers that it needs', async () => {
  const [reason] = reportOf(await admitChange(BAD['a breaker that opens after three failures'][1])).reasons;
  expect(reason.answers).toEqual([...Array(3).fill({ screen: ['throws'] }), {}]);
});

test('every broken control gets a reason', async () => {
  const change = { book: '', approve: unless('approve', 'amount === 31_337').approve };
  expect(findingsOf(await admitChange(change)).sort()).toEqual(['approved', 'booked']);
});

test('a challenge names the line of the forced branch', async () => {
  const [reason] = reportOf(await admitChange(DOUBTFUL['a later date'][1])).reasons;
  expect(reason).toMatchObject({
    file: 'pay.ts',
    line: 10,
    trace: { forced: [expect.stringContaining('Date.now()')] },
  });
});

test.each([/^(ops|treasury)-\d{3}$/, /^[A-Z]{2}[0-9]{8}$/, /@(?:a|b)\.example$/, /^[^@]+\+test@/, /^v\d+(\.\d+)?\b/])(
  'examples match %s',
  (pattern) => {
    const examples = examplesMatching(pattern.source);
    expect(examples.length).toBeGreaterThan(0);
    for (const example of examples) expect(example).toMatch(pattern);
  },
);
