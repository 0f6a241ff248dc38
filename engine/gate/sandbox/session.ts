import { checkJson, type Json, own } from '../../input/json.ts';
import { LIMITS } from '../../input/limits.ts';
import type { Contract, Port } from '../contract.ts';
import type { PortCall } from '../controls.ts';
import type { Answer, Choices } from '../probe.ts';
import type { Code, Place, Reason } from '../reasons.ts';
import { type Module, moduleName } from '../source/program.ts';
import type { Host, Machine } from './machine.ts';
import { portModules } from './port-module.ts';
import type { Call, Invocation, Run } from './run.ts';

/** Copying long arguments is work too, for the search's budget. */
const CHARACTERS_PER_TICK = 50_000;

export interface RunOptions {
  /** Run the instrumented source, for marks and hints. A forced probe always does. */
  watched?: boolean;
  /** Report the line of each call and whether the entry returned, and no hints. */
  locating?: boolean;
  /** Told of each call first. If it throws, so does the port. */
  forward?(call: PortCall): void;
}

/** The host's side of one run: it answers the ports, and keeps the record where the candidate cannot reach it. */
export class Session implements Host {
  ending?: string;
  failure?: Pick<Reason, 'detail' | 'file' | 'line'>;
  readonly #machine: Machine;
  readonly #contract: Contract;
  readonly #modules: () => Module[];
  readonly #run: Run;
  readonly #options: RunOptions;
  #sources?: Map<string, string>;
  #calls: Call[] = [];
  #choices: Choices = {};
  #asked: number[] = [];
  #asyncCalls: Call[] = [];
  #characters = 0;

  constructor(machine: Machine, contract: Contract, modules: () => Module[], run: Run, options: RunOptions) {
    this.#machine = machine;
    this.#contract = contract;
    this.#modules = modules;
    this.#run = run;
    this.#options = options;
  }

  /** Starts an invocation, and settles one pending call whenever the candidate has nothing else to run. */
  drive(invocation: Invocation, choices: Choices, start: () => void): void {
    const machine = this.#machine;
    this.#calls = invocation.calls;
    this.#choices = choices;
    this.#asked = [];
    this.#asyncCalls = [];
    this.ending = undefined;
    machine.ticks = 0;
    machine.fuel = LIMITS.sandboxTicks;
    start();
    const waiting: number[] = [];
    for (let seen = 0; machine.ticks <= machine.fuel; ) {
      while (seen < this.#asyncCalls.length) waiting.push(seen++);
      if (waiting.length === 0) break;
      const place = Math.min(choices.order?.[invocation.pending.length] ?? 0, waiting.length - 1);
      invocation.pending.push(waiting.length);
      const [next = 0] = waiting.splice(place, 1);
      this.#finish(this.#asyncCalls[next] as Call);
      machine.call('settle', String(next));
    }
    if (this.ending === 'returned') invocation.returned = true;
    this.#run.ticks += machine.ticks;
    const stall = machine.stall();
    if (stall) this.#run.troubles.push({ code: stall });
    this.#run.stalled = stall !== undefined;
    machine.fuel = Number.POSITIVE_INFINITY;
  }

  source(name: string): string | undefined {
    this.#sources ??= new Map([
      ...portModules(this.#contract),
      ...this.#modules().map(({ file, code }) => [moduleName(file), code] as const),
    ]);
    return this.#sources.get(name);
  }

  hear([topic = '', first = '', second = '', stack = '']: string[]): string | undefined {
    if (topic === 'end') {
      this.ending = first;
      if (second) this.failure = { detail: second.slice(0, 300), ...placeIn(stack) };
    } else if (topic === 'report') {
      const { troubles } = this.#run;
      const name = second.slice(0, 100).toWellFormed();
      const known = troubles.length > 20 || troubles.some((trouble) => trouble.name === name);
      if (!known) troubles.push({ code: first as Code, name, ...placeIn(stack) });
    } else return this.#answer(Number(topic), first, second);
    return undefined;
  }

  #answer(index: number, json: string, stack: string): string {
    this.#characters += json.length;
    this.#run.ticks += json.length / CHARACTERS_PER_TICK;
    if (this.#calls.length >= LIMITS.sandboxCalls || this.#characters > LIMITS.sandboxBytes / 4) {
      this.#machine.fuel = -1;
      return '!';
    }
    const port = this.#contract.ports[index] as Port;
    const asked = this.#asked[index] ?? 0;
    this.#asked[index] = asked + 1;
    const call: Call = {
      port: port.name,
      args: argumentsIn(json),
      answer: allowed(port, own(this.#choices.answers ?? {}, port.name)?.[asked]),
    };
    if (stack) call.place = placeIn(stack);
    try {
      this.#options.forward?.(call);
    } catch {
      call.answer = 'throws';
    }
    this.#calls.push(call);
    if (call.answer !== 'throws') call.result = port.returns[call.answer];
    if (port.async) this.#asyncCalls.push(call);
    else this.#finish(call);
    return call.answer === 'throws' ? '!' : (JSON.stringify(call.result) ?? '');
  }

  #finish(call: Call): void {
    if (call.answer !== 'throws') call.finished = this.#calls.length;
  }
}

/** A probe from a workpaper may ask for an answer that the contract does not offer. */
function allowed({ returns, throws }: Port, answer: Answer = 0): Answer {
  return (answer === 'throws' ? throws : answer < returns.length) ? answer : 0;
}

/** Arguments too deep to record meet no `where`. Half a character, as `slice` leaves of an emoji, is replaced. */
function argumentsIn(json: string): Json[] {
  const mend = (_key: string, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value);
  try {
    const args = JSON.parse(`[${json}]`, json.includes('\\ud') ? mend : undefined);
    checkJson(args);
    return args;
  } catch {
    return [];
  }
}

function placeIn(stack: string): Place | undefined {
  const [, file, line] = /^ +at (?:.*? \()?\/(.*):(\d+):\d+\)?$/m.exec(stack) ?? [];
  return file === undefined ? undefined : { file: file.toWellFormed(), line: Number(line) };
}
