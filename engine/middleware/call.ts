// Drives one call: turns at the journal, and between them the host's hooks and at last the tool.
import { reasons } from '../guard/reasons.ts';
import type { StepOf } from '../guard/steps.ts';
import type { Transaction } from '../guard/transaction.ts';
import { InputError } from '../input/error.ts';
import type { Json, JsonObject } from '../input/json.ts';
import { frozenCopy } from './boundary.ts';
import { execute } from './execution.ts';
import { ask, type Reply } from './hooks.ts';
import type { Host } from './host.ts';
import { isPending } from './journal/books.ts';
import type { Work } from './journal/ledger.ts';
import type { Memory } from './memory.ts';
import { Asked, type Need } from './needs.ts';
import { endings, pending, refusal } from './results.ts';
import type { Answer, Call, Result, Tools } from './types.ts';
import { abandon, type Halt, type Walker, walk, walkWithout } from './walk.ts';

export interface Attempt {
  action: string;
  args: unknown;
  tool: Tools[string];
  user?: string;
  memory: Memory;
  /** Whether `memory` outlasts this call, and so must learn of it. */
  lasting?: boolean;
  signal?: AbortSignal;
}

interface Journey extends Pick<Attempt, 'tool' | 'lasting' | 'signal'> {
  call: Call;
  walker: Walker;
  memory?: Memory;
}

export function makeCall(host: Host, { action, args: given, user, ...rest }: Attempt): Promise<Result> {
  const tx = crypto.randomUUID();
  const { args, problem } = argumentsFrom(given);
  const journey = journeyOf(host, { tx, action, args, user }, rest);
  const open: StepOf<'open'> = { action, args, do: 'open', malformed: problem === undefined ? undefined : true, tx };
  const known = rest.memory.context.stepsFor(tx, action, args);
  return host.drive(tx, () =>
    travel(host, journey, (turn) => {
      const decision = turn.take(open, user);
      if (decision.status === 'refused') return { at: 'end', refusal: refusal(tx, decision.reasons) };
      const halt = walk(turn, journey.walker, known);
      return problem === undefined ? halt : { at: 'end', refusal: refusal(tx, [reasons.invalidArguments(problem)]) };
    }),
  );
}

export async function answerCall(
  host: Host,
  tools: ReadonlyMap<string, Tools[string]>,
  answer: Answer,
): Promise<Result> {
  const { tx, confirmed, user } = answer;
  const waiting = await host.turn(({ books }) => books.calls.get(tx));
  // Somebody else's call looks like no call at all.
  if (!waiting || !isPending(waiting.tx) || waiting.user !== user) return refusal(tx, [endings.notWaiting]);
  const action = waiting.tx.action.name;
  const tool = tools.get(action);
  if (!tool) throw new TypeError(`This guard has no tool ${action}, so it cannot answer ${tx}`);
  const journey = journeyOf(host, { tx, action, args: frozenCopy(waiting.tx.proposal.args), user }, { tool });
  return host.drive(tx, () => travel(host, journey, after(confirmed ? { do: 'confirm', tx } : 'declined', journey)));
}

function argumentsFrom(given: unknown): { args: JsonObject; problem?: string } {
  try {
    return { args: frozenCopy(given === undefined ? {} : given) };
  } catch (error) {
    return { args: {}, problem: `${error instanceof InputError ? error.message : 'They cannot be read'}.` };
  }
}

function journeyOf(host: Host, call: Call, rest: Omit<Journey, 'call' | 'walker'>): Journey {
  const walker: Walker = {
    id: call.tx,
    asked: new Asked(),
    isRunning: (id) => host.driving(id) !== undefined,
    explain: (reason) => rest.memory?.context.explain(reason, call.action, call.args) ?? reason,
  };
  return { ...rest, call, walker };
}

async function travel(host: Host, journey: Journey, first: Work<Halt>): Promise<Result> {
  for (let work = first; ; ) {
    const halt = await host.turn(work);
    if (halt.at === 'end') return halt.refusal;
    if (halt.at === 'permit') return run(host, journey, halt.tx);
    if (halt.at === 'twin') await host.driving(halt.twin);
    const next = halt.at === 'need' ? await supply(host, journey, halt.tx, halt.need) : after(undefined, journey);
    if (next === 'pending') break;
    work = next;
  }
  // It may run at any time from now, out of this conversation's sight.
  lastingContext(journey)?.ran(journey.call.action, journey.call.args);
  return pending(journey.call.tx);
}

async function supply(host: Host, journey: Journey, tx: Transaction, need: Need): Promise<Work<Halt> | 'pending'> {
  const { call, walker, memory, signal } = journey;
  walker.asked.note(need);
  // Without the hook the guard itself says what is lacking.
  if (signal?.aborted || (need.hook !== 'confirm' && !host.hooks[need.hook])) return after(undefined, journey);
  try {
    const reply = await ask(host.hooks, host.timeouts, { need, call, tx, userWords: memory?.userWords ?? [], signal });
    return reply === 'pending' ? reply : after(reply, journey);
  } catch (cause) {
    if (signal?.aborted) return after(undefined, journey);
    host.report(`The ${need.hook} hook failed, so ${call.action} was refused in ${call.tx}`, cause);
    return (turn) => walkWithout(turn, call.tx, need);
  }
}

function after(reply: Exclude<Reply, 'pending'> | undefined, { walker, signal }: Journey): Work<Halt> {
  const { id } = walker;
  return (turn) => {
    if (reply === 'declined') return abandon(turn, id, refusal(id, [endings.declined]), 'user');
    if (signal?.aborted) return abandon(turn, id, refusal(id, [endings.aborted]));
    return walk(turn, walker, reply ? [reply] : []);
  };
}

function lastingContext({ lasting, memory }: Journey): Memory['context'] | undefined {
  return lasting ? memory?.context : undefined;
}

async function run(host: Host, journey: Journey, { action }: Transaction): Promise<Result> {
  const { call, tool, signal } = journey;
  const context = lastingContext(journey);
  context?.ran(call.action, call.args);
  const result = await execute(host, { call, action, tool, signal });
  try {
    if (result.status === 'ok') context?.returned(call.action, call.args, (result.value ?? null) as Json);
  } catch {
    // A value that is not JSON is still the caller's. It just grounds nothing.
  }
  return result;
}
