// One call's way through the stages, as far as it can go in one turn. Every decision is the guard's.
import { consequenceOf } from '../guard/consequence.ts';
import type { Refused } from '../guard/decision.ts';
import type { Reason } from '../guard/reasons.ts';
import type { Stage } from '../guard/stages.ts';
import type { Step } from '../guard/steps.ts';
import type { Transaction } from '../guard/transaction.ts';
import type { Turn } from './journal/turn.ts';
import type { Asked, Need } from './needs.ts';
import { endings, refusal } from './results.ts';
import type { Refusal } from './types.ts';

export type Halt =
  | { at: 'permit'; tx: Transaction }
  | { at: 'need'; tx: Transaction; need: Need }
  | { at: 'twin'; twin: string }
  | { at: 'end'; refusal: Refusal };

export interface Walker {
  id: string;
  asked: Asked;
  /** Whether this process is waiting for that execution's outcome. */
  isRunning(id: string): boolean;
  explain(reason: Reason): Reason;
}

/** Takes `steps`, then advances until the call is let through, is refused, or lacks something. */
export function walk(turn: Turn, walker: Walker, steps: readonly Step[]): Halt {
  const tx = liveTransaction(turn, walker.id);
  if (!tx) return { at: 'end', refusal: refusal(walker.id, [endings.notWaiting]) };
  for (const step of steps) {
    const decision = turn.take(step);
    if (decision.status === 'refused') return abandon(turn, tx.id, refusal(tx.id, decision.reasons));
  }
  for (;;) {
    const to = nextStage(tx);
    const twin = to === 'commitment_stage' || to === 'execution_stage' ? turn.books.twinOf(tx) : undefined;
    if (twin !== undefined && walker.isRunning(twin)) return { at: 'twin', twin };
    // Its writer may have died. From here its outcome is unknown, and the guard must be told before it decides.
    if (twin !== undefined) turn.take({ do: 'outcome', result: 'unknown', tx: twin });

    const need = walker.asked.next(tx, turn.guard.preview(tx, to));
    if (need?.hook === 'confirm' && !tx.proposal.restated) {
      turn.take({ do: 'restate', text: consequenceOf(tx.action, tx.proposal.args), tx: tx.id });
    }
    if (need) return { at: 'need', tx, need };
    const decision = turn.take({ do: 'advance', to, tx: tx.id });
    if (decision.status === 'refused') return abandon(turn, tx.id, refusalOf(decision, tx, walker));
    if (to === 'execution_stage') return { at: 'permit', tx };
  }
}

/** Ends a call whose hook failed. What the guard makes of the lack goes on record. */
export function walkWithout(turn: Turn, id: string, { hook }: Need): Halt {
  const tx = liveTransaction(turn, id);
  if (tx && hook === 'judge') turn.take({ do: 'judge', missing: 'unavailable', tx: id });
  if (tx && turn.guard.preview(tx, nextStage(tx)).length > 0) turn.take({ do: 'advance', to: nextStage(tx), tx: id });
  return abandon(turn, id, refusal(id, [endings.hookFailed(hook)]));
}

/** Cancels the call, unless somebody else has ended or executed it meanwhile: then `ending` would not be true. */
export function abandon(turn: Turn, id: string, ending: Refusal, by?: 'user'): Halt {
  if (!liveTransaction(turn, id)) return { at: 'end', refusal: refusal(id, [endings.notWaiting]) };
  turn.take({ by, do: 'cancel', tx: id });
  return { at: 'end', refusal: ending };
}

function liveTransaction({ books }: Turn, id: string): Transaction | undefined {
  const tx = books.calls.get(id)?.tx;
  return tx?.cancelled || tx?.execution ? undefined : tx;
}

function nextStage({ action, position }: Transaction): Stage {
  return action.route[position + 1] as Stage;
}

/** What the host was never asked for, since the call was lost already, is nothing that the model could act on. */
function refusalOf(decision: Refused, tx: Transaction, { asked, explain }: Walker): Refusal {
  const standing = decision.reasons.filter((reason) => !asked.remedyFor(reason, tx.action));
  return refusal(tx.id, (standing.length > 0 ? standing : decision.reasons).map(explain), decision);
}
