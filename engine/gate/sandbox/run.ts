// What the sandbox saw of one probe.
import type { Json } from '../../input/json.ts';
import type { Contract } from '../contract.ts';
import { type Demand, demandsIn, type TracedCall } from '../controls.ts';
import type { Answer } from '../probe.ts';
import type { Place, Reason } from '../reasons.ts';

export interface Call extends TracedCall {
  answer: Answer;
  place?: Place;
}

export interface Invocation {
  /** Null while the modules load. */
  input: Json;
  calls: Call[];
  /** How many calls were pending, each time that one settled. */
  pending: number[];
  /** Known only when locating. */
  returned?: boolean;
}

/** Two values that the candidate held against each other. */
export type Hint = [
  site: number,
  kind: 'equal' | 'member' | 'part' | 'pattern' | 'modulus' | 'hit',
  seen: string | number,
  other: string | number,
];

export interface Run {
  load: Invocation;
  invocations: Invocation[];
  /** Why this run says too little about production. */
  troubles: Reason[];
  stalled: boolean;
  /** See `readMark`. Empty unless the source was instrumented. */
  marks: number[];
  hints: Hint[];
  /** It read the clock, or drew a random number. */
  chanced?: boolean;
  ticks: number;
}

/** One outcome of one site, as a number. */
export const outcomeId = (site: number, outcome: boolean) => site * 4 + (outcome ? 1 : 0);
export const siteOf = (outcome: number) => outcome >> 2;

/** A mark is an outcome, or a comparison of equals, with how often it came. */
export function outcomesIn({ marks }: Run): number[] {
  return marks.filter((mark) => mark % 32 === 1 && (mark & 64) === 0).map((mark) => mark >> 5);
}

export interface RunDemand extends Demand {
  invocation: Invocation;
}

export function demandsOf({ controls }: Contract, { load, invocations }: Run): RunDemand[] {
  return [load, ...invocations].flatMap((invocation) =>
    demandsIn(controls, invocation.input, invocation.calls).map((demand) => ({ ...demand, invocation })),
  );
}
