// A sliding budget, added up in exact decimals: 0.1 and 0.2 fill a budget of 0.3.
import Big from 'big.js';
import { own } from '../input/json.ts';
import { canonical } from '../workpaper/canonical.ts';
import { valueAt } from './arguments.ts';
import type { Attempt } from './entrance.ts';
import type { BudgetDocument } from './policy-shape.ts';
import { Queue } from './queue.ts';
import { reasons } from './reasons.ts';
import { isStandIn } from './stand-in.ts';
import { type Micros, micros } from './time.ts';
import type { Proposal } from './transaction.ts';

export interface Reservation {
  readonly account: string;
  readonly amount: Big;
  readonly until: Micros;
  held: boolean;
}

export class Budget {
  readonly #settings: BudgetDocument;
  readonly #max: Big;
  /** What is left of each account that has anything reserved. */
  readonly #left = new Map<string, Big>();
  #latest: [number, Big] = [0, new Big(0)];
  readonly #window = new Queue<Reservation>();

  constructor(settings: BudgetDocument) {
    this.#settings = settings;
    this.#max = new Big(settings.max);
  }

  check({ tx: { proposal }, now, attested, faults }: Attempt): void {
    const { of, max, per_seconds } = this.#settings;
    const amount = own(proposal.args, of);
    if (attested && isStandIn(amount)) faults.push(...attested('budget'));
    if (typeof amount !== 'number') return;
    this.#expire(now);
    const left = this.#left.get(this.#accountOf(proposal)) ?? this.#max;
    if (left.lt(this.#exact(amount))) faults.push(reasons.overBudget(amount, left.toString(), max, per_seconds));
  }

  reserve(proposal: Proposal, now: Micros): Reservation | undefined {
    const amount = own(proposal.args, this.#settings.of);
    if (typeof amount !== 'number' || amount === 0) return undefined;
    const account = this.#accountOf(proposal);
    const reservation = {
      account,
      amount: this.#exact(amount),
      until: now + micros(this.#settings.per_seconds),
      held: true,
    };
    this.#left.set(account, (this.#left.get(account) ?? this.#max).minus(reservation.amount));
    this.#window.push(reservation);
    return reservation;
  }

  free(reservation: Reservation): void {
    if (!reservation.held) return;
    reservation.held = false;
    const left = (this.#left.get(reservation.account) as Big).plus(reservation.amount);
    if (left.eq(this.#max)) this.#left.delete(reservation.account);
    else this.#left.set(reservation.account, left);
  }

  /** An amount is checked and then reserved, and reading its decimals is most of a budget's cost. */
  #exact(amount: number): Big {
    if (this.#latest[0] !== amount) this.#latest = [amount, new Big(amount)];
    return this.#latest[1];
  }

  #expire(now: Micros): void {
    for (let oldest = this.#window.first; oldest && oldest.until <= now; oldest = this.#window.first) {
      this.free(oldest);
      this.#window.dropFirst();
    }
  }

  #accountOf({ args, fields }: Proposal): string {
    if (!this.#settings.per) return '';
    const values = this.#settings.per.map((split) => {
      const [root, name = '', ...inside] = split.split('.');
      return valueAt(root === 'args' ? own(args, name) : fields.get(name), inside) ?? null;
    });
    return canonical(values);
  }
}
