// What every kind of guard begins with: its settings checked, its policy loaded, and its journal caught up with.
import * as z from 'zod/mini';
import { journalAt, policyNamed } from '#files';
import { loadPolicy, type Policy } from '../guard/policy.ts';
import { readDocument } from '../input/document.ts';
import { within } from '../input/error.ts';
import { isObject } from '../input/json.ts';
import { nonEmptyText, parseShape } from '../input/shape.ts';
import type { Source } from '../input/source.ts';
import { prepareContexts } from '../rehearsal/context/context.ts';
import { frozenCopy } from './boundary.ts';
import { answerCall } from './call.ts';
import { Host } from './host.ts';
import { Ledger } from './journal/ledger.ts';
import type { JournalStore } from './journal/store.ts';
import { Memory } from './memory.ts';
import { type Operator, operatorOf } from './operator.ts';
import type { Answer, AnyArgs, Result, Settings, Tools } from './types.ts';

/** The host's side of a guard. */
export interface Controller<Args = AnyArgs> extends Operator<Args> {
  /** Gives the user's answer to a pending call, from any process, and runs the call if all still holds. */
  answer(answer: Answer): Promise<Result>;
  /** Waits for the calls that are under way, then closes the journal. */
  close(): Promise<void>;
}

/** Past this, setTimeout fires at once. */
const LONGEST_TIMER = 2_000_000;

const isFunction = (value: unknown) => typeof value === 'function';
const isStore = (value: unknown) => isObject(value) && isFunction(value.read) && isFunction(value.append);
const callback = z.optional(z.custom(isFunction, 'must be a function'));
const seconds = (most: number) => z.optional(z.number().check(z.gt(0), z.lte(most)));
const timer = seconds(LONGEST_TIMER);

const settingsShape = z.strictObject({
  policy: z.custom((value) => typeof value === 'string' || isObject(value), 'must be a policy, its path or its name'),
  journal: z.custom(
    (value) => (typeof value === 'string' && value !== '') || isStore(value),
    "must be a file's path, memoryJournal(), or a store with read and append",
  ),
  tools: z.custom(isObject, 'must be an object with a tool for each action'),
  facts: callback,
  alternatives: callback,
  judge: callback,
  confirm: callback,
  attest: callback,
  timeouts: z.optional(z.strictObject({ hook: timer, user: timer, tool: timer, pending: seconds(Number.MAX_VALUE) })),
  onError: callback,
  clock: callback,
});

const answerShape = z.strictObject({ tx: nonEmptyText, confirmed: z.boolean(), user: z.optional(nonEmptyText) });
const whoShape = z.strictObject({ user: z.optional(nonEmptyText) });

export function checkSettings(settings: unknown): void {
  parseShape(settingsShape, settings);
}

export function userIn(who: unknown = {}): string | undefined {
  return parseShape(whoShape, who).user;
}

export interface Opened {
  host: Host;
  controller: Controller;
  newMemory(): Memory;
}

/** `tools` are the ones that an answer to a pending call runs. */
export async function openGuard(settings: Settings, tools: ReadonlyMap<string, Tools[string]>): Promise<Opened> {
  const policy = await within(['policy'], () => policyOf(settings.policy));
  const newContext = await prepareContexts(policy);
  const store: JournalStore = typeof settings.journal === 'string' ? journalAt(settings.journal) : settings.journal;
  const host = new Host(await Ledger.open(store, policy, settings.clock), { ...settings });
  try {
    await host.start();
  } catch (error) {
    await host.close();
    throw error;
  }
  const controller: Controller = {
    ...operatorOf(host.ledger, (work) => host.turn(work)),
    answer: async (answer) => answerCall(host, tools, parseShape(answerShape, answer)),
    close: () => host.close(),
  };
  return { host, controller, newMemory: () => new Memory(newContext()) };
}

async function policyOf(given: Settings['policy']): Promise<Policy> {
  if (typeof given === 'string') return readDocument(await policyNamed(given), loadPolicy);
  return 'text' in given ? readDocument(given as Source, loadPolicy) : loadPolicy(frozenCopy(given));
}
