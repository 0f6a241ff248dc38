// Looks for probes that break a control, and for a small set that takes every branch both ways.
// It decides nothing: `assess` runs what it found, so a better search never changes what an old workpaper shows.
import { type Force, type Probe, probeOf } from '../probe.ts';
import { outcomeId, outcomesIn, siteOf } from '../sandbox/run.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { Ground, type Trial } from './ground.ts';
import { CutShort, Lab } from './lab.ts';
import { Pursuit } from './pursuit.ts';
import { Random } from './random.ts';
import { shrink } from './shrink.ts';
import { Values } from './values.ts';
import { inTurn, Variations } from './variations.ts';

/** In the lab's units of work. Most of it is spent only where a forced path has shown that there is something to find. */
const BUDGET = {
  leads: 6000,
  boundaries: 500,
  literals: 200,
  sequences: 500,
  shaking: 200,
  eachForce: 120,
  eachDate: 12,
  allForces: 6000,
  reasoned: 1200,
  lengthy: 4000,
  blind: 30_000,
  allPursuits: 60_000,
};
const FORCED_TIMES = 50;
const DEEPEST_FORCE = 6;
const LONG_SERIES = 34;
const ROUNDS = 8;
/** 397 days and an hour: 24 of them meet every hour, weekday and month. */
const LEAP = (397 * 24 + 1) * 3_600_000;
const LEAPS = 24;

export interface Found {
  probes: Probe[];
  runs: number;
}

export function search(sandbox: Sandbox, progress?: (runs: number) => void): Found {
  const lab = new Lab(sandbox);
  lab.onBatch = () => progress?.(lab.runs);
  const searcher = new Searcher(lab);
  const cut: Probe[] = [];
  try {
    searcher.run();
  } catch (error) {
    if (!(error instanceof CutShort)) throw error;
    cut.push(error.probe);
  }
  const probes = [...searcher.kept(), ...cut];
  return { probes: [...new Map(probes.map((probe) => [JSON.stringify(probe), probe])).values()], runs: lab.runs };
}

class Searcher {
  readonly #lab: Lab;
  readonly #vary: Variations;
  readonly #random = new Random();
  /** By outcome: a probe that forced it, or reached it on a forced path. */
  readonly #forced = new Map<number, Probe>();
  readonly #followed = new Set<Trial>();
  readonly #pursued = new Set<string>();
  #swept = 0;

  constructor(lab: Lab) {
    this.#lab = lab;
    this.#vary = new Variations(lab.contract, new Values(lab.contract, lab.sandbox.instrumented));
  }

  run(): void {
    const lab = this.#lab;
    lab.tryAll(lab.contract.probes.map(probeOf), Number.POSITIVE_INFINITY);
    const pursuitsEnd = lab.work + BUDGET.allPursuits;
    for (let round = 0; round < ROUNDS && this.#swept < lab.natural.trials.length && !lab.settled; round++) {
      this.#explore(round === 0);
      this.#forceUnreached(lab.natural, [], 0);
      this.#pursueDangers(pursuitsEnd);
    }
    this.#forceUnreached(lab.natural, [], 0);
    this.#putClockForward();
    for (const [control, probe] of lab.breaches)
      lab.breaches.set(control, shrink(lab, this.#vary.values, probe, control));
    for (const [control, probes] of this.#openDangers()) {
      for (const [key, probe] of [...probes].slice(0, 1))
        probes.set(key, shrink(lab, this.#vary.values, probe, control));
    }
  }

  kept(): Probe[] {
    const { contract, breaches, troubles, callers, natural } = this.#lab;
    const dangers = this.#openDangers().flatMap(([, probes]) => [...probes.values()].slice(0, 1));
    const effects = contract.controls.flatMap(({ before }) => callers.get(before) ?? []);
    const forced = [...this.#forced].filter(([outcome]) => !natural.reached.has(outcome)).map(([, probe]) => probe);
    // One that breaks no control is kept for its coverage alone; in a blocked candidate that proves nothing.
    const coverage =
      breaches.size > 0
        ? []
        : [...[...natural.reached.keys()].flatMap((outcome) => natural.firstToReach(outcome) ?? []), ...forced];
    return [
      ...contract.probes.map(probeOf),
      ...breaches.values(),
      ...dangers,
      ...troubles.values(),
      ...effects,
      ...coverage,
    ];
  }

  #openDangers(): [string, Map<string, Probe>][] {
    return [...this.#lab.dangers].filter(([control]) => !this.#lab.breaches.has(control));
  }

  /** Spreads out from every probe that showed something new since last time. */
  #explore(first: boolean): void {
    const [lab, vary] = [this.#lab, this.#vary];
    const { trials } = lab.natural;
    const scale = Math.min(1 + lab.sandbox.instrumented.sites.length / 60, 6);
    const sweep = (make: (trial: Trial) => Iterable<Probe>, budget: number, from = trials.slice(this.#swept)) => {
      lab.tryAll(inTurn(from.map(make)), budget * scale);
      this.#followLeads(lab.natural, BUDGET.leads);
    };
    // The declared probes get the whole of their boundaries, however much else there is to try.
    if (first) sweep((trial) => vary.boundaries(trial), BUDGET.boundaries * 2);
    else this.#followLeads(lab.natural, BUDGET.leads);
    sweep((trial) => vary.operands(trial.probe, trial.run.hints, true), BUDGET.boundaries);
    sweep((trial) => vary.boundaries(trial), BUDGET.boundaries);
    sweep((trial) => vary.literals(trial), BUDGET.literals * 2, trials.slice(this.#swept, this.#swept + 1));
    sweep((trial) => vary.repeats(trial), BUDGET.sequences * 2);
    const effective = trials.slice(this.#swept).filter(({ demands }) => demands.length > 0);
    const fullest = effective.toSorted((a, b) => controlsIn(b) - controlsIn(a));
    sweep((trial) => vary.sequels(trial), BUDGET.sequences, [
      ...new Set([...effective.slice(0, 1), ...fullest.slice(0, 1)]),
    ]);
    for (const trial of first ? fullest.slice(0, 1) : [])
      lab.tryAll(vary.unlisted(trial, [true, false, 0, 1e9]), BUDGET.boundaries);
    sweep((trial) => this.#pairs(trial), BUDGET.sequences / 2);
    if (first) sweep(({ probe }) => vary.series(probe, LONG_SERIES), BUDGET.sequences / 2, fullest.slice(0, 1));
    sweep(() => this.#shaking(), BUDGET.shaking, trials.slice(0, 1));
    this.#swept = trials.length;
  }

  /** Port answers and compared operands lead straight to new ground, so they are followed to the end. */
  #followLeads(ground: Ground, budget: number): void {
    const [vary, followed] = [this.#vary, this.#followed];
    function* leads(): Generator<Probe> {
      for (const trial of ground.trials) {
        if (followed.has(trial) || trial.probe.steps.length > LONG_SERIES / 2) continue;
        followed.add(trial);
        yield* vary.operands(trial.probe, ground.hintsToFollow(trial, followed.size), false);
        yield* vary.answers(trial);
      }
    }
    this.#lab.tryAll(leads(), budget, ground);
  }

  *#pairs({ probe }: Trial): Generator<Probe> {
    for (const other of this.#lab.natural.trials.filter(({ demands }) => demands.length > 0)) {
      if (probe.steps.length + other.probe.steps.length <= 3)
        yield { ...probe, steps: [...probe.steps, ...other.probe.steps] };
    }
  }

  *#shaking(): Generator<Probe> {
    const short = this.#lab.natural.trials.filter(({ probe }) => probe.steps.length < 4);
    const pick = () => this.#random.pick(short) as Trial;
    while (short.length > 0) yield this.#vary.shaken(pick(), pick(), this.#random);
  }

  /** Forces each outcome whose site ran but which nothing reached; then the same again on the paths that this opens. */
  #forceUnreached(ground: Ground, already: Force[], depth: number): void {
    const lab = this.#lab;
    const isOpen = (outcome: number) => !lab.natural.reached.has(outcome) && !this.#forced.has(outcome);
    const open = [...ground.reached.keys()].map((outcome) => outcome ^ 1).filter(isOpen);
    const budget = Math.max(Math.min(BUDGET.eachForce, BUDGET.allForces / open.length), 20);
    const opened: [Ground, Force[]][] = [];
    for (const outcome of open) {
      const site = lab.sandbox.instrumented.sites[siteOf(outcome)]?.key ?? '';
      const forcing = (times: number) => [...already, { site, outcome: outcome % 2 === 1, times }];
      const bases = ground.reached.get(outcome ^ 1) ?? [];
      const beyond = new Ground(lab.contract);
      const probes = this.#forcedProbes(bases, forcing);
      lab.tryAll(probes, budget, beyond);
      this.#followLeads(beyond, budget / 2);
      if (probes[0]) this.#forced.set(outcome, beyond.trials[0]?.probe ?? probes[0]);
      if ([...beyond.reached.keys()].some(isOpen)) opened.push([beyond, forcing(FORCED_TIMES)]);
    }
    for (const [beyond, forces] of opened) {
      // Code that only a forced path runs has had no boundaries tried on it yet.
      lab.tryAll(inTurn(beyond.trials.slice(0, 4).map((trial) => this.#vary.boundaries(trial))), budget, beyond);
      for (const outcome of beyond.reached.keys())
        if (isOpen(outcome)) this.#forced.set(outcome, beyond.firstToReach(outcome) as Probe);
      if (depth < DEEPEST_FORCE) this.#forceUnreached(beyond, forces, depth + 1);
    }
  }

  /** A table of dated rules takes every branch today, and picks another row next year. */
  #putClockForward(): void {
    const timed = this.#lab.natural.trials.filter(({ probe, run }) => run.chanced && probe.steps.length === 1);
    const fullest = timed.toSorted((a, b) => controlsIn(b) - controlsIn(a));
    const bases = [...new Set(inTurn([fullest, timed]))];
    for (let leap = 1; leap <= LEAPS; leap++) {
      const probes = bases.map(({ probe }) => ({ ...probe, forced: [], later: leap * LEAP }));
      this.#lab.tryAll(probes, leap === LEAPS ? BUDGET.eachForce : BUDGET.eachDate, new Ground(this.#lab.contract));
    }
  }

  /** Those where controls apply go first, each also followed by a second invocation, for what the first leaves behind. */
  #forcedProbes(bases: Trial[], forcing: (times: number) => Force[]): Probe[] {
    const cost = ({ probe, run }: Trial) => probe.steps.length + (run.invocations[0]?.calls.length ?? 0) / 10;
    const sorted = bases.toSorted((a, b) => cost(a) - cost(b));
    const fullest = sorted.filter((trial) => cost(trial) < 4).toSorted((a, b) => controlsIn(b) - controlsIn(a));
    const again = fullest.slice(0, 3).flatMap(({ probe }) => {
      const twice = { ...probe, steps: [...probe.steps, ...probe.steps] };
      return [FORCED_TIMES, 1].map((times) => ({ ...twice, forced: forcing(times) }));
    });
    const [first, ...rest] = [...inTurn([fullest, sorted])].map(({ probe }) => ({
      ...probe,
      forced: forcing(FORCED_TIMES),
    }));
    return first ? [first, ...again, ...rest] : [];
  }

  #pursueDangers(end: number): void {
    const lab = this.#lab;
    const pursuits: [control: string, pursuit: Pursuit][] = [];
    for (const [control, probes] of this.#openDangers()) {
      for (const [key, { forced = [], ...probe }] of probes) {
        const outcomes = forced.map(({ site, outcome }) => outcomeId(lab.sandbox.siteId(site) ?? 0, outcome));
        const target = outcomes.find((outcome) => !lab.natural.reached.has(outcome));
        if (this.#pursued.has(`${control} ${key} ${target}`)) continue;
        this.#pursued.add(`${control} ${key} ${target}`);
        const site = siteOf(target ?? outcomes.at(-1) ?? 0);
        const [evaluating] = [true, false].flatMap(
          (outcome) => lab.natural.reached.get(outcomeId(site, outcome)) ?? [],
        );
        lab.repeat(1, () => {
          const own = lab.run(probe, true);
          const start = outcomesIn(own.run).some((outcome) => siteOf(outcome) === site) ? own : (evaluating ?? own);
          pursuits.push([control, new Pursuit(this.#vary, start, site, lab.sandbox.instrumented.sites)]);
          return false;
        });
      }
    }
    const known = lab.natural.reached.size;
    const hunt = (budget: number, make: (pursuit: Pursuit) => Generator<Probe, void, Trial | undefined>) => {
      for (const [control, pursuit] of pursuits) {
        const done = () => lab.breaches.has(control) || lab.work >= end;
        if (!done()) lab.tryAll(until(done, make(pursuit)), budget);
      }
    };
    hunt(BUDGET.reasoned, (pursuit) => pursuit.reasoned());
    hunt(BUDGET.lengthy, (pursuit) => pursuit.lengthy(lab.natural.trials));
    // New ground is a better lead than chance; what is still open afterwards is pursued again.
    if (lab.natural.reached.size > known) for (const key of this.#pursued) this.#pursued.delete(key);
    else hunt(BUDGET.blind / Math.min(pursuits.length, 3), (pursuit) => pursuit.blind(this.#random));
  }
}

function controlsIn({ demands }: Trial): number {
  return new Set(demands.map(({ control }) => control)).size;
}

function* until<T, Sent>(done: () => boolean, source: Generator<T, void, Sent>): Generator<T, void, Sent> {
  for (let next = source.next(); !next.done && !done(); ) next = source.next(yield next.value);
}
