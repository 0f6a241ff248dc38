// The state machine: (state, step) -> decision. The same policy and steps give the same decisions everywhere.
import { Breaker } from './breaker.ts';
import { type Closed, closedForm, reopen } from './closed.ts';
import { Controls } from './controls.ts';
import type { Decision, GuardEvent, PublishedState, Refused } from './decision.ts';
import { type Attempt, type Attested, checkAlternatives, checkConfirmation, checkProposal } from './entrance.ts';
import type { Policy } from './policy.ts';
import { amend, confirm, judge, provide, restate, trace, weigh } from './preparation.ts';
import { type Reason, reasons } from './reasons.ts';
import type { Stage } from './stages.ts';
import { ROLES, type Step, type StepOf } from './steps.ts';
import { type Micros, micros } from './time.ts';
import { openTransaction, placeOf, type Refusal, type Transaction } from './transaction.ts';

/** What a step found wrong. Undefined means that it was taken. */
type Faults = Reason | Reason[] | undefined;

const DEFAULT_ADVISORY = 'I can prepare this, but I cannot carry it out right now.';

export interface GuardOptions {
  attested?: Attested;
  /** For a transcript, which holds no judgement or attestation: a check that needs one is passed over. */
  replay?: boolean;
}

/** It keeps the values that steps bring, uncopied: the caller must not change them afterwards. */
export class Guard {
  readonly policy: Policy;
  readonly #attested: Attested | undefined;
  readonly #replay: boolean;
  readonly #breakers = new Map<string, Breaker>();
  /** Made on first use: a replay starts a guard for each conversation, and most actions never come up. */
  readonly #controls = new Map<string, Controls>();
  readonly #transactions = new Map<string, Transaction>();
  /** Refusals of actions outside the policy. They have no transaction, yet a reviewer may label them. */
  readonly #unopened = new Map<string, Refusal>();
  #now: Micros = 0;
  #killedAll = false;
  #events: GuardEvent[] | undefined;
  readonly #emit = (event: GuardEvent): void => {
    this.#events ??= [];
    this.#events.push(event);
  };

  constructor(policy: Policy, options: GuardOptions = {}) {
    this.policy = policy;
    this.#attested = options.attested;
    this.#replay = options.replay ?? false;
    for (const [name, settings] of policy.breakers) this.#breakers.set(name, new Breaker(name, settings, this.#emit));
  }

  transaction(id: string): Readonly<Transaction> | undefined {
    return this.#transactions.get(id);
  }

  /** The refusal that a label for `id` would apply to. */
  refusal(id: string): Readonly<Refusal> | undefined {
    return this.#transactions.get(id)?.refusal ?? this.#unopened.get(id);
  }

  controls(action: string): Pick<Controls, 'status' | 'learner' | 'drift'> | undefined {
    const known = this.policy.actions.get(action);
    return known && this.#controlsOf({ action: known });
  }

  step(step: Step): Decision {
    this.#passTime(step.at);
    const id = (step as { tx?: string }).tx;
    const known = id === undefined ? undefined : this.#transactions.get(id);
    const faults = this.#checkRole(step) ?? this.#take(step, known);
    const tx = known ?? (step.do === 'open' ? this.#transactions.get(step.tx) : undefined);
    if (tx && step.do !== 'inspect') tx.refusalFlag = faults !== undefined;

    const state = tx && this.#controlsOf(tx).publish(tx);
    const decision: Decision = faults
      ? refuse(Array.isArray(faults) ? faults : [faults], state, tx)
      : { status: 'ok', state };
    if (this.#events) decision.events = this.#events;
    this.#events = undefined;
    return decision;
  }

  /** What entering `to` would be refused for, at the time of the last step. It is no attempt, and changes nothing. */
  preview(tx: Transaction, to: Stage): Reason[] {
    return this.#checkEntry(tx, to, this.#controlsOf(tx));
  }

  /** Forgets a transaction if it has ended, and returns what `restore` needs before any further step names it. */
  release(id: string): Closed | undefined {
    const refusal = this.#unopened.get(id);
    if (this.#unopened.delete(id)) return { tx: id, refusal };
    const tx = this.#transactions.get(id);
    const closed = tx && closedForm(tx);
    if (closed) this.#transactions.delete(id);
    return closed;
  }

  restore(closed: Closed): void {
    const action = closed.action === undefined ? undefined : this.policy.actions.get(closed.action);
    if (action) this.#transactions.set(closed.tx, reopen(closed, action));
    else this.#unopened.set(closed.tx, { ...closed.refusal });
  }

  #passTime(at: number | undefined): void {
    if (at !== undefined) this.#now = Math.max(this.#now, micros(at));
    if (this.#breakers.size > 0) for (const breaker of this.#breakers.values()) breaker.passTime(this.#now);
  }

  #checkRole({ do: name, by }: Step): Faults {
    if (by === undefined || name === 'inspect' || ROLES[name].includes(by)) return undefined;
    return reasons.wrongRole(by, name, ROLES[name]);
  }

  #take(step: Step, tx: Transaction | undefined): Faults {
    switch (step.do) {
      case 'open':
        return tx ? reasons.duplicateTransaction(step.tx) : this.#open(step);
      case 'label':
        return this.#label(step, tx);
      case 'kill':
      case 'resume':
      case 'accept':
        return this.#operate(step);
    }
    if (!tx) return reasons.unknownTransaction(step.tx);
    if (step.do === 'inspect') return undefined;
    if (step.do === 'outcome') return this.#controlsOf(tx).settle(tx, step.result, this.#now);
    if (tx.cancelled || tx.execution) return reasons.closed(tx.cancelled ? 'cancelled' : 'executed');
    if (step.do === 'advance') return step.to === 'cancellation' ? cancel(tx) : this.#advance(tx, step.to);
    if (step.do !== 'restate' && step.do !== 'confirm') tx.proposal.upheld = [];
    switch (step.do) {
      case 'cancel':
        return cancel(tx);
      case 'amend':
        return amend(tx, step);
      case 'provide':
        return provide(tx, step, this.#now);
      case 'trace':
        return trace(tx, step);
      case 'weigh':
        return weigh(tx, step);
      case 'judge':
        return judge(tx, step);
      case 'restate':
        return restate(tx, step);
      case 'confirm':
        return confirm(tx, this.#now);
    }
  }

  #open({ tx: id, action: name, args = {}, malformed }: StepOf<'open'>): Faults {
    const action = this.policy.actions.get(name);
    if (!action) {
      this.#unopened.set(id, {});
      return reasons.unknownAction(name, this.policy.actions.keys());
    }
    const tx = openTransaction(id, action, args);
    if (malformed) tx.proposal.argumentFaults = [reasons.invalidArguments('They are not a usable JSON object.')];
    this.#transactions.set(id, tx);
  }

  #advance(tx: Transaction, to: Stage): Faults {
    const controls = this.#controlsOf(tx);
    const faults = this.#checkEntry(tx, to, controls);
    if (faults.length > 0) {
      const doubtOnly = faults[0]?.code === 'low_confidence' && faults.every(isDoubtOrConfirmation);
      controls.setRefusal(tx, { confidence: doubtOnly ? tx.proposal.judgement?.confidence : undefined });
      return faults;
    }
    tx.position++;
    if (to === 'execution_stage') controls.execute(tx, this.#now);
  }

  #checkEntry(tx: Transaction, to: Stage, controls: Controls): Reason[] {
    const entrance = tx.action.entrances[tx.position + 1];
    if (entrance?.stage !== to) return [reasons.skipped(placeOf(tx), to, entrance?.stage ?? 'cancellation')];
    const attempt: Attempt = {
      tx,
      entrance,
      now: this.#now,
      attested: this.#attested,
      replay: this.#replay,
      faults: [],
    };
    const committing = to === 'commitment_stage' || to === 'execution_stage';
    if (committing) controls.checkSwitches(attempt);
    checkProposal(attempt, controls.learner.threshold);
    if (committing) {
      checkAlternatives(attempt);
      controls.checkHistory(attempt);
      checkConfirmation(attempt);
    }
    return attempt.faults;
  }

  #label({ tx: id, refusal: label }: StepOf<'label'>, tx: Transaction | undefined): Faults {
    const refusal = this.refusal(id);
    if (!refusal && !tx) return reasons.unknownTransaction(id);
    if (!refusal) return reasons.outOfOrder('This transaction has never been refused.', 'Label only refusals.');
    if (refusal.label) return reasons.closed(`labelled ${refusal.label}`);
    if (tx?.refusal) this.#controlsOf(tx).setRefusal(tx, { ...refusal, label });
    else this.#unopened.set(id, { ...refusal, label });
  }

  #operate(step: StepOf<'kill' | 'resume' | 'accept'>): Faults {
    if (step.action === undefined) {
      this.#killedAll = step.do === 'kill';
      for (const controls of this.#controls.values()) controls.killWithAll(this.#killedAll);
      return undefined;
    }
    const action = this.policy.actions.get(step.action);
    if (!action) return reasons.unknownAction(step.action, this.policy.actions.keys());
    const controls = this.#controlsOf({ action });
    if (step.do === 'accept') {
      return controls.learner.accept(step.threshold)
        ? undefined
        : reasons.notProposed(step.threshold, controls.learner.proposal);
    }
    // One resume undoes one thing: the kill if there is one, and else the drift trip.
    if (step.do === 'resume' && !controls.killedByName && controls.drift?.drifted) controls.drift.reset();
    controls.killedByName = step.do === 'kill';
  }

  #controlsOf({ action }: Pick<Transaction, 'action'>): Controls {
    let controls = this.#controls.get(action.name);
    if (!controls) {
      controls = new Controls(action, this.#breakers.get(action.document.breaker as string), this.#emit);
      controls.killWithAll(this.#killedAll);
      this.#controls.set(action.name, controls);
    }
    return controls;
  }
}

function cancel(tx: Transaction): undefined {
  tx.cancelled = true;
}

function isDoubtOrConfirmation({ check }: Reason): boolean {
  return check === 'confidence' || check === 'confirmation';
}

/** The switches are checked first, so a refusal for that cause begins with it. */
function refuse(faults: Reason[], state: PublishedState | undefined, tx: Transaction | undefined): Refused {
  const { code } = faults[0] as Reason;
  const refusal: Refused = { status: 'refused', reason: code, reasons: faults, state };
  if (code !== 'killed' && code !== 'circuit_open') return refusal;
  return { ...refusal, mode: 'advisory', advisory: tx?.action.document.advisory ?? DEFAULT_ADVISORY };
}
