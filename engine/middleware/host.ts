// This process's share in a journal: the calls that it is driving, and the tidying that any live writer does.
import type { Result as Outcome } from '../guard/steps.ts';
import type { Books } from './journal/books.ts';
import type { Ledger, Work } from './journal/ledger.ts';
import { JournalError } from './journal/store.ts';
import type { Turn } from './journal/turn.ts';
import type { Hooks, Settings, Timeouts } from './types.ts';

const DEFAULT_TIMEOUTS: Timeouts = { hook: 30, user: 300, tool: 300, pending: 86_400 };
const SWEEP_SECONDS = 1;

export class Host {
  readonly ledger: Ledger;
  readonly hooks: Hooks;
  readonly timeouts: Timeouts;
  readonly #onError: (error: Error) => void;
  /** Each ends when its call has a result. */
  readonly #driving = new Map<string, Promise<unknown>>();
  /** Outcomes that could not be written when they happened. */
  readonly #owed = new Map<string, Outcome>();
  readonly #sweptAt = new WeakMap<Books, number>();
  #closing = false;

  constructor(ledger: Ledger, settings: Settings) {
    const given = Object.entries(settings.timeouts ?? {}).filter(([, seconds]) => seconds !== undefined);
    this.ledger = ledger;
    this.hooks = settings;
    this.timeouts = { ...DEFAULT_TIMEOUTS, ...Object.fromEntries(given) };
    this.#onError =
      settings.onError ?? (({ message }) => console.warn(`SafeState: ${message}; onError gets the cause.`));
  }

  /** Whoever began an execution that has no outcome may have died, so a guard that starts takes it as unknown. */
  start(): Promise<void> {
    return this.ledger.turn((turn) => this.#sweep(turn, 0));
  }

  async turn<T>(work: Work<T>): Promise<T> {
    let paid: [string, Outcome][] = [];
    const value = await this.ledger.turn((turn) => {
      paid = [...this.#owed];
      for (const [id, result] of paid) settle(turn, id, result);
      const due = (this.#sweptAt.get(turn.books) ?? Number.NEGATIVE_INFINITY) + SWEEP_SECONDS;
      if (turn.now >= due) this.#sweep(turn, this.timeouts.tool);
      return work(turn);
    });
    for (const [id, result] of paid) if (this.#owed.get(id) === result) this.#owed.delete(id);
    return value;
  }

  drive<T>(id: string, journey: () => Promise<T>): Promise<T> {
    if (this.#closing) return Promise.reject(new JournalError(this.ledger.store.name, 'has been closed'));
    const result = journey();
    // A call that is waiting in the confirm hook may be answered from elsewhere too.
    const ended: Promise<unknown> = Promise.allSettled([this.#driving.get(id), result]).then(
      () => this.#driving.get(id) === ended && this.#driving.delete(id),
    );
    this.#driving.set(id, ended);
    return result;
  }

  driving(id: string): Promise<unknown> | undefined {
    return this.#driving.get(id);
  }

  /** It never throws: the tool has run, and its caller must get the result. */
  async recordOutcome(id: string, result: Outcome): Promise<void> {
    try {
      if (await this.turn((turn) => settle(turn, id, result))) return;
      this.report(`${id} ended in ${result} after somebody had settled it`, undefined);
    } catch (cause) {
      this.#owed.set(id, result);
      this.report(`The outcome of ${id}, ${result}, is not yet in the journal`, cause);
    }
  }

  report(message: string, cause: unknown): void {
    // The host's reporter, even an async one that fails, must not change what becomes of a call.
    new Promise((done) => done(this.#onError(new Error(message, { cause })))).catch(() => undefined);
  }

  async close(): Promise<void> {
    this.#closing = true;
    try {
      await Promise.all(this.#driving.values());
      if (this.#owed.size > 0) await this.turn(() => undefined);
    } finally {
      await this.ledger.close();
    }
  }

  #sweep(turn: Turn, toolSeconds: number): void {
    this.#sweptAt.set(turn.books, turn.now);
    for (const [id, { tx, since }] of turn.books.calls) {
      if (this.#driving.has(id) && tx.execution) continue;
      const age = turn.now - since;
      if (tx.execution && !tx.execution.result && age >= toolSeconds) settle(turn, id, 'unknown');
      if (!tx.execution && !tx.cancelled && age >= this.timeouts.pending)
        turn.take({ by: 'operator', do: 'cancel', tx: id });
    }
  }
}

/** False if it has a final outcome already. */
function settle(turn: Turn, id: string, result: Outcome): boolean {
  const execution = turn.guard.transaction(id)?.execution;
  if (execution?.result === result) return true;
  if (!execution || (execution.result ?? 'unknown') !== 'unknown') return false;
  turn.take({ do: 'outcome', result, tx: id });
  return true;
}
