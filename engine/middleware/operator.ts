// What an operator can do to a journal, from the host's code or from the CLI. The agent is never given any of it.
import { confirmationPrompt } from '../guard/consequence.ts';
import type { BreakerStatus } from '../guard/decision.ts';
import type { Guard } from '../guard/guard.ts';
import type { Reason } from '../guard/reasons.ts';
import { type Label, type Step, stepShape } from '../guard/steps.ts';
import { checkJson } from '../input/json.ts';
import { parseShape } from '../input/shape.ts';
import type { Source } from '../input/source.ts';
import { type ImportResult, importRows } from '../rehearsal/outcomes/import.ts';
import { readPrivateKey } from '../workpaper/keys.ts';
import { workpaperText } from '../workpaper/workpaper.ts';
import { frozenCopy } from './boundary.ts';
import { isPending, type OpenCall } from './journal/books.ts';
import type { Ledger, Work } from './journal/ledger.ts';
import type { Turn } from './journal/turn.ts';
import type { AnyArgs, Call } from './types.ts';

/** The guard refused an operator's step. It is thrown, so that a mistyped kill cannot pass for one that worked. */
export class RefusedError extends Error {
  override readonly name = 'RefusedError';
  readonly reasons: readonly Reason[];

  constructor(reasons: readonly Reason[]) {
    super(reasons.map(({ message, remedy }) => `${message} ${remedy}`).join(' '));
    this.reasons = reasons;
  }
}

/** `since` is when it was made or, if it has run, began to. */
export type Listed<Args = AnyArgs> = Call<Args> & { since: string };

export interface ActionStatus {
  action: string;
  status: BreakerStatus;
  threshold?: number;
  /** A lower threshold that waits for `accept`. */
  proposal?: number;
}

export interface Status<Args = AnyArgs> {
  actions: ActionStatus[];
  /** Waiting for the user's answer. */
  pending: (Listed<Args> & { prompt: string })[];
  /** Executed, with no outcome yet. */
  running: Listed<Args>[];
  /** May have acted, and waits for `settle`. */
  unknown: Listed<Args>[];
}

export interface Operator<Args = AnyArgs> {
  status(): Promise<Status<Args>>;
  /** Switches one action off, or all but reads. */
  kill(action?: string): Promise<void>;
  /** Undoes the matching `kill`, or the action's drift trip. */
  resume(action?: string): Promise<void>;
  /** Says what became of an unknown outcome, or that a success was later returned. */
  settle(tx: string, result: 'success' | 'failure' | 'returned'): Promise<void>;
  /** Says whether a refusal was right. */
  label(tx: string, refusal: Label): Promise<void>;
  /** Accepts the outcome loop's proposal of a lower threshold. */
  accept(action: string, threshold: number): Promise<void>;
  /** Outcomes and labels in bulk, from CSV or JSON Lines. */
  importOutcomes(file: Source): Promise<ImportResult>;
  /** The text of the workpaper so far, with secrets hidden. `key` is a private key in PEM, to sign it with. */
  workpaper(options?: { key?: string }): Promise<string>;
}

/** `inTurn` lets a live guard do its tidying first. */
export function operatorOf(ledger: Ledger, inTurn: <T>(work: Work<T>) => Promise<T>): Operator {
  async function operate(written: Step): Promise<void> {
    checkJson(written);
    const step = parseShape(stepShape, written);
    const work = (turn: Turn) => turn.take(step);
    const decision = await ('tx' in step ? ledger.turnWith([step.tx], work) : inTurn(work));
    if (decision.status === 'refused') throw new RefusedError(decision.reasons);
  }

  return {
    status: () => inTurn((turn) => statusOf(turn, ledger.started)),
    kill: (action) => operate({ do: 'kill', action }),
    resume: (action) => operate({ do: 'resume', action }),
    settle: (tx, result) => operate({ do: 'outcome', tx, result }),
    label: (tx, refusal) => operate({ do: 'label', tx, refusal }),
    accept: (action, threshold) => operate({ do: 'accept', action, threshold }),
    async importOutcomes(file) {
      const rows = (await import('../rehearsal/outcomes/rows.ts')).readRows(file);
      const ids = rows.flatMap((row) => ('step' in row ? [row.step.tx] : []));
      return ledger.turnWith(ids, (turn) => importRows(rows, turn.guard, (step) => turn.take(step)));
    },
    async workpaper({ key } = {}) {
      const signer = key === undefined ? undefined : await readPrivateKey({ name: 'key', text: key });
      const { exportJournal } = await import('./journal/export.ts');
      await inTurn(() => undefined);
      return workpaperText(await exportJournal(ledger.store, signer));
    },
  };
}

function statusOf(turn: Turn, started: number): Status {
  const calls = [...turn.books.calls.values()];
  const listed = ({ tx, user, since }: OpenCall): Listed => ({
    tx: tx.id,
    action: tx.action.name,
    args: frozenCopy(tx.proposal.args),
    user,
    since: new Date(started + Math.round(since * 1000)).toISOString(),
  });
  const executed = (result?: 'unknown') => calls.filter(({ tx }) => tx.execution && tx.execution.result === result);
  return {
    actions: [...turn.guard.policy.actions.keys()].map((action) => actionStatus(turn, action)),
    pending: calls
      .filter(({ tx }) => isPending(tx))
      .map((call) => ({ ...listed(call), prompt: confirmationPrompt(call.tx.action, call.tx.proposal.args) })),
    running: executed().map(listed),
    unknown: executed('unknown').map(listed),
  };
}

function actionStatus({ guard, books, now }: Turn, action: string): ActionStatus {
  const { status, learner, drift } = guard.controls(action) as NonNullable<ReturnType<Guard['controls']>>;
  // The guard's time moves only with a step, so a cooldown may have ended since the last one.
  const breaker = guard.policy.actions.get(action)?.document.breaker ?? '';
  const cooldown = guard.policy.breakers.get(breaker)?.cooldown_seconds ?? 0;
  const cooled = status === 'tripped' && !drift?.drifted && now >= (books.trips.get(breaker) ?? 0) + cooldown;
  return { action, status: cooled ? 'probing' : status, threshold: learner.inForce, proposal: learner.proposal };
}
