// A circuit breaker. It never reads a clock: time comes in with each step.
import type { GuardEvent } from './decision.ts';
import type { BreakerDocument } from './policy-shape.ts';
import { Queue } from './queue.ts';
import { type Reason, reasons } from './reasons.ts';
import { type Micros, micros, seconds } from './time.ts';

export type BreakerSettings = Required<BreakerDocument>;

type State =
  | { status: 'active'; failed: boolean[] }
  | { status: 'tripped'; until: Micros }
  | { status: 'probing'; started: number; succeeded: number };

/** An execution whose outcome the breaker waits for. */
export interface Flight {
  readonly tx: string;
  readonly deadline: Micros;
  /** It moves the breaker only while the breaker is still in the state that let it start. */
  readonly startedIn: State;
  landed: boolean;
}

function shouldTrip(failed: readonly boolean[], { minimum_calls, failure_rate }: BreakerSettings): boolean {
  return failed.length >= minimum_calls && failed.filter(Boolean).length / failed.length >= failure_rate;
}

export class Breaker {
  readonly #name: string;
  readonly #settings: BreakerSettings;
  readonly #emit: (event: GuardEvent) => void;
  readonly #flights = new Queue<Flight>();
  #state: State = { status: 'active', failed: [] };

  constructor(name: string, settings: BreakerSettings, emit: (event: GuardEvent) => void) {
    this.#name = name;
    this.#settings = settings;
    this.#emit = emit;
  }

  get status(): State['status'] {
    return this.#state.status;
  }

  /** Lets the timeouts and cooldowns up to `now` happen, each at its own moment. */
  passTime(now: Micros): void {
    for (
      let flight = this.#flights.first;
      flight && (flight.landed || flight.deadline <= now);
      flight = this.#flights.first
    ) {
      this.#flights.dropFirst();
      if (flight.landed) continue;
      this.#coolDown(flight.deadline);
      this.#emit({ type: 'timed_out', tx: flight.tx, at: seconds(flight.deadline) });
      this.land(flight, true, flight.deadline);
    }
    this.#coolDown(now);
  }

  refusal(executing: boolean, now: Micros): Reason | undefined {
    const state = this.#state;
    if (state.status === 'tripped') return reasons.tripped(this.#name, seconds(state.until - now));
    const spent = executing && state.status === 'probing' && state.started >= this.#settings.probes;
    return spent ? reasons.probesOut(this.#name) : undefined;
  }

  start(tx: string, now: Micros): Flight {
    if (this.#state.status === 'probing') this.#state.started++;
    const flight = {
      tx,
      deadline: now + micros(this.#settings.timeout_seconds),
      startedIn: this.#state,
      landed: false,
    };
    this.#flights.push(flight);
    return flight;
  }

  land(flight: Flight, failed: boolean, now: Micros): void {
    const state = this.#state;
    const counts = !flight.landed && flight.startedIn === state;
    flight.landed = true;
    if (!counts) return;
    switch (state.status) {
      case 'active':
        if (state.failed.push(failed) > this.#settings.window) state.failed.shift();
        if (shouldTrip(state.failed, this.#settings)) this.#trip(now);
        return;
      case 'probing':
        if (failed) this.#trip(now);
        else if (++state.succeeded === this.#settings.probes) this.#become({ status: 'active', failed: [] }, now);
    }
  }

  #trip(now: Micros): void {
    this.#become({ status: 'tripped', until: now + micros(this.#settings.cooldown_seconds) }, now);
  }

  #coolDown(now: Micros): void {
    const state = this.#state;
    if (state.status === 'tripped' && state.until <= now)
      this.#become({ status: 'probing', started: 0, succeeded: 0 }, state.until);
  }

  #become(state: State, at: Micros): void {
    this.#state = state;
    this.#emit({ type: state.status === 'active' ? 'recovered' : state.status, breaker: this.#name, at: seconds(at) });
  }
}
