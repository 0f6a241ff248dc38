// What is left of a transaction that has ended: enough for a late return or label to be decided as it would have been.
import type { Action } from './action.ts';
import type { Result } from './steps.ts';
import { openTransaction, type Refusal, type Transaction } from './transaction.ts';

/** Journals store it, so its keys are part of their format. Without a `result` it was cancelled. */
export interface Closed {
  tx: string;
  /** Missing for an action outside the policy, which leaves only its refusal. */
  action?: string;
  confidence?: number;
  result?: Result;
  turn?: number;
  refusal?: Refusal;
}

/** Undefined while it can still be executed, or its outcome is unknown. */
export function closedForm({ id, action, cancelled, execution, proposal, refusal }: Transaction): Closed | undefined {
  const result = execution?.result;
  if (!cancelled && (result === undefined || result === 'unknown')) return undefined;
  const confidence = proposal.judgement?.confidence;
  return { tx: id, action: action.name, confidence, result, turn: execution?.driftTurn, refusal };
}

export function reopen({ tx: id, confidence, result, turn, refusal }: Closed, action: Action): Transaction {
  const tx = openTransaction(id, action, {});
  tx.refusal = refusal;
  tx.cancelled = result === undefined;
  if (confidence !== undefined) tx.proposal.judgement = { confidence, source: 'live' };
  if (result !== undefined) {
    tx.position = action.route.length - 1;
    tx.execution = { reservation: undefined, flight: undefined, result, driftTurn: turn };
  }
  return tx;
}
