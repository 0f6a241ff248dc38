// What a guard remembers about one action across transactions: its switches, budget, breaker and outcome loop.
import { canonical } from '../workpaper/canonical.ts';
import type { Action, Entrance } from './action.ts';
import type { Breaker } from './breaker.ts';
import { Budget } from './budget.ts';
import type { BreakerStatus, GuardEvent, Outlook, PublishedState } from './decision.ts';
import type { Attempt } from './entrance.ts';
import { DriftWatch } from './loop/drift.ts';
import { Learner, sampleOf } from './loop/learner.ts';
import { type Reason, reasons } from './reasons.ts';
import type { Result } from './steps.ts';
import type { Micros } from './time.ts';
import { type Execution, placeOf, type Refusal, type Transaction } from './transaction.ts';

const CLOSED: Outlook = { allowed_transitions: [], gates: {} };

export class Controls {
  killedByName = false;
  #killedWithAll = false;
  readonly learner: Learner;
  readonly drift: DriftWatch | undefined;
  readonly #action: Action;
  readonly #breaker: Breaker | undefined;
  readonly #budget: Budget | undefined;
  readonly #emit: (event: GuardEvent) => void;
  /** Irreversible calls whose outcome is unknown: the ids of their transactions, by their arguments. */
  #unsettled: Map<string, Set<string>> | undefined;

  constructor(action: Action, breaker: Breaker | undefined, emit: (event: GuardEvent) => void) {
    const { authority, drift } = action.document;
    this.#action = action;
    this.#breaker = breaker;
    this.#budget = authority?.budget && new Budget(authority.budget);
    this.#emit = emit;
    this.learner = new Learner(action, emit);
    this.drift = drift && new DriftWatch(drift);
  }

  get status(): BreakerStatus {
    if (this.killedByName || this.#killedWithAll) return 'killed';
    return this.drift?.drifted ? 'tripped' : (this.#breaker?.status ?? 'active');
  }

  /** The switch for everything leaves reads alone. */
  killWithAll(killed: boolean): void {
    this.#killedWithAll = killed && this.#action.document.effect !== 'read';
  }

  checkSwitches({ entrance, now, faults }: Attempt): void {
    if (this.killedByName || this.#killedWithAll) faults.push(reasons.killed());
    const open = this.#breaker?.refusal(entrance.stage === 'execution_stage', now);
    if (open) faults.push(open);
    if (this.drift?.drifted) faults.push(reasons.drifted());
  }

  checkHistory(attempt: Attempt): void {
    if (this.#unsettled?.size) {
      const [twin] = this.#unsettled.get(canonical(attempt.tx.proposal.args)) ?? [];
      if (twin !== undefined) attempt.faults.push(reasons.unsettledTwin(twin));
    }
    if (attempt.entrance.stage === 'execution_stage') this.#budget?.check(attempt);
  }

  execute(tx: Transaction, now: Micros): void {
    const before = sampleOf(tx);
    const reservation = this.#budget?.reserve(tx.proposal, now);
    tx.execution = { reservation, flight: this.#breaker?.start(tx.id, now), result: undefined, driftTurn: undefined };
    this.learner.replace(before, undefined);
  }

  setRefusal(tx: Transaction, refusal: Refusal): void {
    const before = sampleOf(tx);
    tx.refusal = refusal;
    this.learner.replace(before, sampleOf(tx));
  }

  settle(tx: Transaction, result: Result, now: Micros): Reason | undefined {
    const refusal = refuseOutcome(tx, result);
    if (refusal) return refusal;
    const execution = tx.execution as Execution;

    if (result === 'unknown' || execution.result === 'unknown') this.#markUnsettled(tx, result === 'unknown');
    if (execution.flight) this.#breaker?.land(execution.flight, result !== 'success', now);
    if (execution.reservation && result === 'failure') this.#budget?.free(execution.reservation);
    const before = sampleOf(tx);
    execution.result = result;
    const after = sampleOf(tx);
    this.learner.replace(before, after);
    if (after && this.drift) {
      const already = this.drift.drifted;
      execution.driftTurn = this.drift.observe(after.confidence, after.result === 'good', execution.driftTurn);
      if (this.drift.drifted && !already) this.#emit({ type: 'drifted', action: this.#action.name });
    }
  }

  #markUnsettled({ id, proposal }: Transaction, unsettled: boolean): void {
    if (this.#action.document.effect !== 'irreversible') return;
    const call = canonical(proposal.args);
    this.#unsettled ??= new Map();
    const ids = this.#unsettled.get(call) ?? new Set();
    if (unsettled) this.#unsettled.set(call, ids.add(id));
    else if (ids.delete(id) && ids.size === 0) this.#unsettled.delete(call);
  }

  publish(tx: Transaction): PublishedState {
    const { allowed_transitions, gates } = tx.cancelled || tx.execution ? CLOSED : this.#outlookFrom(tx.position);
    return {
      transaction_id: tx.id,
      current_state: placeOf(tx),
      allowed_transitions,
      gates,
      safety_status: { circuit_breaker: this.status, refusal_flag: tx.refusalFlag },
    };
  }

  /** The next stage and its gate, showing the threshold that is in force. */
  #outlookFrom(position: number): Outlook {
    const { stage, outlook } = this.#action.entrances[position + 1] as Entrance;
    const { threshold } = this.learner;
    if (threshold === undefined || outlook.gates[stage]?.minimum_confidence === undefined) return outlook;
    return { ...outlook, gates: { [stage]: { ...outlook.gates[stage], minimum_confidence: threshold } } };
  }
}

export function refuseOutcome({ cancelled, execution }: Transaction, result: Result): Reason | undefined {
  if (cancelled) return reasons.closed('cancelled');
  if (!execution)
    return reasons.outOfOrder('There is no outcome before execution.', 'Report it once the action has run.');
  const earlier = execution.result;
  if (earlier === 'success' && result === 'returned') return undefined;
  if (earlier !== undefined && (earlier !== 'unknown' || result === 'unknown'))
    return reasons.closed(`recorded as ${earlier}`);
  if (result === 'returned') return reasons.outOfOrder('Only a success can be returned.', 'Record the success first.');
  return undefined;
}
