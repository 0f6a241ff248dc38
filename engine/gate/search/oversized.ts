import type { Json } from '../../input/json.ts';
import type { Contract } from '../contract.ts';
import type { Probe } from '../probe.ts';

const ORDINARY = 200;
/** An item of a list stands for about this much more work than a unit of a number. */
const ITEM = 10;

/**
 * The numbers and lengths in a probe, by path, that are large and that no declared probe comes up to.
 * Work in proportion to such a number may use up the sandbox and still end in production, so that is not held against
 * the candidate. The run counts for nothing instead, and any branch that only it took is forced on a smaller input.
 */
export function oversizedIn({ steps }: Probe, { probes }: Contract): [path: string, size: number][] {
  const declared = probes.flatMap((input) => numbersIn(input, ''));
  return steps
    .flatMap(({ input }) => numbersIn(input, ''))
    .filter(([path, size]) => size > ORDINARY && !declared.some((other) => other[0] === path && other[1] >= size));
}

function numbersIn(value: Json, path: string): [string, number][] {
  if (typeof value === 'number') return [[path, Math.abs(value)]];
  if (typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value))
    return [[path, value.length * ITEM], ...value.flatMap((item) => numbersIn(item, `${path}[]`))];
  return Object.entries(value).flatMap(([key, member]) => numbersIn(member, `${path}.${key}`));
}
