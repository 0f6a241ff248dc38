// Runs probes against one program. Every probe starts from the same memory, as if the process were new.
import { withinTime } from '#watchdog';
import { canonical } from '../../workpaper/canonical.ts';
import type { Contract } from '../contract.ts';
import type { Probe } from '../probe.ts';
import { type Instrumented, instrument } from '../source/instrument.ts';
import { moduleName, type Program } from '../source/program.ts';
import { type Bounds, boundsIn } from './bounds.ts';
import { type Machine, type Snapshot, workingMachine } from './machine.ts';
import { type Invocation, outcomesIn, type Run, siteOf } from './run.ts';
import { type RunOptions, Session } from './session.ts';

interface Loaded {
  run: Run;
  /** Absent if the modules did not load. */
  snapshot?: Snapshot;
}

const MOST_SNAPSHOTS = 8;

export class Sandbox {
  readonly contract: Contract;
  readonly #machine: Machine;
  readonly #program: Program;
  readonly #loaded = new Map<string, Loaded>();
  #running?: Probe;
  #instrumented?: Instrumented;
  #bounds?: Map<string, Bounds>;
  #siteIds?: Map<string, number>;

  static async open(program: Program, contract: Contract): Promise<Sandbox> {
    return new Sandbox(await workingMachine(), program, contract);
  }

  private constructor(machine: Machine, program: Program, contract: Contract) {
    this.#machine = machine;
    this.#program = program;
    this.contract = contract;
  }

  get instrumented(): Instrumented {
    this.#instrumented ??= instrument(this.#program.modules);
    return this.#instrumented;
  }

  get wrecked(): boolean {
    return this.#machine.wrecked;
  }

  /**
   * Does some runs under the watchdog. If time runs out, or the host's own stack, gives the probe that was running;
   * the sandbox can then run nothing more.
   */
  guarded(work: () => void): Probe | undefined {
    try {
      withinTime(work);
      return undefined;
    } catch (error) {
      const late = (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
      if (!this.#running || !(late || this.#machine.wrecked)) throw error;
      return this.#running;
    }
  }

  siteId(key: string): number | undefined {
    this.#siteIds ??= new Map(this.instrumented.sites.map((site, id) => [site.key, id]));
    return this.#siteIds.get(key);
  }

  run(probe: Probe, options: RunOptions = {}): Run {
    this.#running = probe;
    const watched = options.watched || probe.forced !== undefined;
    const { run: loading, snapshot } = this.#loadFor(probe, watched);
    if (!snapshot) return loading;
    const run: Run = { ...loading, invocations: [], troubles: [...loading.troubles], ticks: 0 };
    const session = this.#enter(snapshot, run, watched, options);
    if (probe.forced || options.locating)
      this.#configure(probe.forced ? probe : {}, watched && !options.locating, options.locating);
    for (const step of probe.steps) {
      const invocation: Invocation = { input: step.input, calls: [], pending: [] };
      run.invocations.push(invocation);
      session.drive(invocation, step, () => this.#machine.call('invoke', canonical(step.input)));
      if (run.stalled) return run;
    }
    if (watched) this.#collect(run);
    return run;
  }

  /** Most forced sites are not touched while the modules load, and those probes can share one snapshot. */
  #loadFor({ load, forced, later }: Probe, watched: boolean): Loaded {
    if (later && forced) return this.#load({ load, forced, later }, true);
    const usual = this.#load({ load }, watched);
    if (!forced) return usual;
    const touched = new Set(outcomesIn(usual.run).map(siteOf));
    return forced.some(({ site }) => touched.has(this.siteId(site) ?? -1)) ? this.#load({ load, forced }, true) : usual;
  }

  #load(probe: Omit<Probe, 'steps'>, watched: boolean): Loaded {
    const key = probe.load || probe.forced ? JSON.stringify([probe, watched]) : String(watched);
    const known = this.#loaded.get(key);
    if (known) return known;

    const machine = this.#machine;
    const { entry } = this.contract;
    const load: Invocation = { input: null, calls: [], pending: [] };
    const run: Run = { load, invocations: [], troubles: [], stalled: false, marks: [], hints: [], ticks: 0 };
    const session = this.#enter(machine.blank, run, watched, {});
    if (watched) machine.call('watchGlobals', JSON.stringify(this.instrumented.ownGlobals));
    this.#configure(probe, false, true);
    session.drive(load, probe.load ?? {}, () =>
      machine.call('load', JSON.stringify([moduleName(this.#program.entry), entry.export])),
    );
    if (watched && !run.stalled) this.#collect(run);

    // A service that will not start on some answer, or on a forced path, does no harm.
    if (session.ending !== 'returned' && run.troubles.length === 0 && !probe.load && !probe.forced) {
      const absent = session.ending === 'absent';
      run.troubles.push(
        absent ? { code: 'entry_missing', name: entry.export } : { code: 'load_failed', ...session.failure },
      );
    }
    const started = session.ending === 'returned' && !run.stalled;
    if (started) this.#configure({}, watched);
    const loaded = { run, snapshot: started ? machine.save() : undefined };
    if (this.#loaded.size >= MOST_SNAPSHOTS) this.#loaded.clear();
    this.#loaded.set(key, loaded);
    return loaded;
  }

  #enter(snapshot: Snapshot, run: Run, watched: boolean, options: RunOptions): Session {
    if (this.#machine.wrecked) throw new Error('the sandbox was cut short, and must be opened again');
    const modules = () => (watched ? this.instrumented : this.#program).modules;
    const session = new Session(this.#machine, this.contract, modules, run, options);
    this.#machine.host = session;
    this.#machine.fuel = Number.POSITIVE_INFINITY;
    this.#machine.restore(snapshot);
    return session;
  }

  #configure({ forced = [], later = 0 }: Omit<Probe, 'steps'>, hinting: boolean, locating = false): void {
    const forces = forced.map(({ site, outcome, times }) => {
      const id = this.siteId(site) ?? -1;
      const { field = '' } = this.instrumented.sites[id] ?? {};
      this.#bounds ??= boundsIn(this.contract.input);
      const [low, high] = this.#bounds.get(field) ?? [];
      return { id, outcome, times, field: low === undefined ? null : field, low, high };
    });
    this.#machine.call('configure', JSON.stringify({ hinting, locating, later, forced: forces }));
  }

  #collect(run: Run): void {
    [run.marks, run.hints, run.chanced] = JSON.parse(this.#machine.call('collect') ?? '[[],[]]');
  }
}
