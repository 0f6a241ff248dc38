import type { Json, JsonObject } from '../input/json.ts';
import type { Answers } from '../jev/wire.ts';
import type { Condition } from '../rules/expression.ts';
import type { Action } from './action.ts';
import type { Flight } from './breaker.ts';
import type { Reservation } from './budget.ts';
import type { Reason } from './reasons.ts';
import type { Place } from './stages.ts';
import type { ConfidenceSource, Label, Origins, Result } from './steps.ts';
import type { Micros } from './time.ts';

export interface Judgement {
  confidence: number;
  source: ConfidenceSource;
  answers?: Answers;
}

/** One set of arguments and everything that rests on it. An amendment replaces it whole, so nothing can survive one. */
export interface Proposal {
  readonly args: JsonObject;
  /** The result of checking `args`, once it is known. */
  argumentFaults: readonly Reason[] | undefined;
  readonly fields: Map<string, Json>;
  readonly provided: Map<string, { at: Micros; bySystem: boolean }>;
  origins: Origins | undefined;
  options: readonly JsonObject[] | undefined;
  judgement: Judgement | undefined;
  /** Conditions that have held since the fields, origins or judgement last changed. They read nothing else that can. */
  upheld: Condition[];
  /** The sentence to restate, once it has been worded. */
  consequence: string | undefined;
  restated: boolean;
  confirmedAt: Micros | undefined;
}

export interface Execution {
  readonly reservation: Reservation | undefined;
  readonly flight: Flight | undefined;
  result: Result | undefined;
  /** Its place among the outcomes that the drift watch has seen. */
  driftTurn: number | undefined;
}

/** The latest refusal to open or advance, which is the one that a reviewer labels. */
export interface Refusal {
  /** Set when low confidence was all that stood in the way. */
  confidence?: number;
  label?: Label;
}

export interface Transaction {
  readonly id: string;
  readonly action: Action;
  proposal: Proposal;
  /** An index into the action's route. */
  position: number;
  cancelled: boolean;
  execution: Execution | undefined;
  refusalFlag: boolean;
  refusal: Refusal | undefined;
}

export function propose(args: JsonObject): Proposal {
  return {
    args,
    argumentFaults: undefined,
    fields: new Map(),
    provided: new Map(),
    origins: undefined,
    options: undefined,
    judgement: undefined,
    upheld: [],
    consequence: undefined,
    restated: false,
    confirmedAt: undefined,
  };
}

export function openTransaction(id: string, action: Action, args: JsonObject): Transaction {
  const proposal = propose(args);
  return {
    id,
    action,
    proposal,
    position: 0,
    cancelled: false,
    execution: undefined,
    refusalFlag: false,
    refusal: undefined,
  };
}

export function placeOf({ cancelled, action, position }: Transaction): Place {
  return cancelled ? 'cancellation' : (action.route[position] as Place);
}
