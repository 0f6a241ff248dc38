// Walks each call of a conversation through the guard, which sees only what came before that call.
import type { Action } from '../../guard/action.ts';
import { consequenceOf } from '../../guard/consequence.ts';
import { type Decision, type Entry, storedForm } from '../../guard/decision.ts';
import { Guard } from '../../guard/guard.ts';
import type { Policy } from '../../guard/policy.ts';
import type { Code, Reason } from '../../guard/reasons.ts';
import type { Step } from '../../guard/steps.ts';
import type { Transaction } from '../../guard/transaction.ts';
import { unassessedChecks } from '../../guard/unassessed.ts';
import { isObject, type Json, type JsonObject, own } from '../../input/json.ts';
import { type Context, type ExplainedReason, prepareContexts } from '../context/context.ts';
import { numberIn } from '../context/values.ts';
import type { Judged } from '../judge.ts';
import { type Fate, fateOf } from '../walk.ts';
import { Exchange } from './agreement.ts';
import type { Call, Conversation, Result, Speech } from './conversation.ts';

export interface CallReport {
  tool: string;
  /** Its place among the conversation's turns. */
  turn: number;
  status: Decision['status'];
  fate: Fate;
  reason?: Code;
  reasons?: ExplainedReason[];
  confirmation?: 'inferred';
  /** From a recording. */
  confidence?: number;
  not_assessed?: string[];
  /** Arguments that were written as text, and read as the number or flag that the schema asks for. */
  converted?: string[];
}

export interface ReplayOptions {
  /** Goes before each call's number in its transaction's id. */
  prefix?: string;
  /** Receives every step and its decision, for a workpaper. */
  entries?: Entry[];
  /** A recorded judgement of the call at this turn, if there is one. */
  judge?(tx: Readonly<Transaction>, conversation: Conversation, turn: number): Judged | undefined;
}

export type Replayer = (conversation: Conversation, options?: ReplayOptions) => CallReport[];

/** Each conversation has a guard of its own, so budgets and breakers start afresh. Time stands still in it. */
export async function prepareReplay(policy: Policy): Promise<Replayer> {
  const startContext = await prepareContexts(policy);
  return (conversation, options = {}) => new Replay(policy, startContext(), conversation, options).run();
}

/** A call that the guard let through, or would have after asking. */
interface Permitted {
  tx: string;
  args: JsonObject;
  giveBackConfirmation: (() => void) | undefined;
}

class Replay {
  readonly #guard: Guard;
  readonly #context: Context;
  readonly #conversation: Conversation;
  readonly #options: ReplayOptions;
  readonly #reports: CallReport[] = [];
  readonly #permitted = new Map<number, Permitted>();
  /** What the assistant has said since it last called a tool, and the user's reply so far. */
  #proposal = '';
  #reply = '';
  #exchange: Exchange | undefined;

  constructor(policy: Policy, context: Context, conversation: Conversation, options: ReplayOptions) {
    this.#guard = new Guard(policy, { replay: true });
    this.#context = context;
    this.#conversation = conversation;
    this.#options = options;
  }

  run(): CallReport[] {
    const { turns } = this.#conversation;
    for (let place = 0; place < turns.length; place++) {
      const turn = turns[place];
      if (turn?.kind === 'speech') this.#speech(turn, place);
      else if (turn?.kind === 'call') this.#call(turn, place);
      else if (turn) this.#result(turn, place);
    }
    return this.#reports;
  }

  #take(step: Step): Decision {
    const decision = this.#guard.step(step);
    this.#options.entries?.push({ decision: storedForm(decision), step });
    return decision;
  }

  #speech({ from, text }: Speech, place: number): void {
    if (from === 'user') {
      this.#context.heard(text, place);
      this.#reply = this.#reply === '' ? text : `${this.#reply}\n${text}`;
      this.#exchange = new Exchange(this.#proposal, this.#reply);
      return;
    }
    this.#context.saw({ from, text, place });
    if (from !== 'assistant') return;
    this.#proposal = this.#reply === '' ? `${this.#proposal}\n${text}` : text;
    this.#reply = '';
  }

  #call({ tool, args: written, written: garbled = '' }: Call, place: number): void {
    const tx = `${this.#options.prefix ?? ''}${this.#reports.length + 1}`;
    const report: CallReport = { tool, turn: place, status: 'ok', fate: 'ok' };
    this.#reports.push(report);
    this.#proposal = this.#reply = '';
    const action = this.#guard.policy.actions.get(tool);
    const args = written && action ? converted(action, written, report) : (written ?? {});
    const opened = this.#take({ action: tool, args, do: 'open', malformed: written ? undefined : true, tx });
    const faults = opened.status === 'refused' ? opened.reasons : this.#walk(tx, Boolean(written), report);
    if (faults[0]) {
      report.status = 'refused';
      report.reason = faults[0].code;
      report.reasons = faults.map((fault) => this.#context.explain(fault, tool, args));
      report.fate = fateOf({ status: 'refused', reason: report.reason, reasons: faults });
    }
    // Stopped or not, in the recording it ran, and later results may echo it.
    this.#context.ran(tool, written ? args : { parts: garbled.split(/["'{}[\]:,=]/) });
  }

  /** Returns what is wrong with the call. A missing confirmation is supposed given, so that later faults show. */
  #walk(id: string, wellFormed: boolean, report: CallReport): readonly Reason[] {
    const tx = this.#guard.transaction(id) as Readonly<Transaction>;
    const { action, proposal } = tx;
    if (wellFormed) for (const step of this.#context.stepsFor(id, action.name, proposal.args)) this.#take(step);
    const judged = this.#options.judge?.(tx, this.#conversation, report.turn);
    const judging = judged && this.#take({ do: 'judge', tx: id, ...judged });
    if (judging?.status === 'refused') return judging.reasons;
    if (proposal.judgement) report.confidence = proposal.judgement.confidence;
    const unassessed = unassessedChecks(tx);
    if (unassessed.length > 0) report.not_assessed = unassessed;

    let unconfirmed: readonly Reason[] = [];
    let giveBackConfirmation: (() => void) | undefined;
    for (let to = action.route[1]; to; to = action.route[tx.position + 1]) {
      if (to === 'commitment_stage' && action.needsConfirmation && proposal.confirmedAt === undefined) {
        giveBackConfirmation = this.#exchange?.claim(action, proposal.args);
        if (giveBackConfirmation) {
          this.#confirm(tx, 'inferred');
          report.confirmation = 'inferred';
        }
      }
      const decision = this.#take({ do: 'advance', to, tx: id });
      if (decision.status === 'ok') continue;
      if (fateOf(decision) === 'stopped') {
        giveBackConfirmation?.();
        return [...decision.reasons, ...unconfirmed];
      }
      unconfirmed = decision.reasons;
      this.#confirm(tx, 'assumed');
    }
    this.#permitted.set(report.turn, { tx: id, args: proposal.args, giveBackConfirmation });
    return unconfirmed;
  }

  #confirm({ id: tx, action, proposal }: Readonly<Transaction>, basis: 'inferred' | 'assumed'): void {
    this.#take({ do: 'restate', text: consequenceOf(action, proposal.args), tx });
    this.#take({ basis, do: 'confirm', tx });
  }

  #result({ call = -1, text, failed }: Result, place: number): void {
    const tool = (this.#conversation.turns[call] as Call | undefined)?.tool;
    const permitted = this.#permitted.get(call);
    if (permitted) this.#take({ do: 'outcome', result: failed ? 'failure' : 'success', tx: permitted.tx });
    this.#permitted.delete(call);
    if (permitted) this.#guard.release(permitted.tx);
    if (failed) permitted?.giveBackConfirmation?.();
    if (permitted && !failed) this.#context.returned(tool as string, permitted.args, text, place);
    else this.#context.saw({ from: 'result', text, tool, place });
  }
}

/** Agents write "10.0" for 10, and the frameworks that recorded them convert it before the tool runs. */
function converted({ document }: Action, args: JsonObject, report: CallReport): JsonObject {
  const properties = document.args?.properties;
  if (!isObject(properties)) return args;
  let result = args;
  for (const name in args) {
    const text = args[name];
    const value = typeof text === 'string' ? convert(text, own(properties, name)) : undefined;
    if (value === undefined) continue;
    result = { ...result, [name]: value };
    report.converted = [...(report.converted ?? []), name];
  }
  return result;
}

function convert(text: string, schema: Json | undefined): number | boolean | undefined {
  if (!isObject(schema) || schema.type === 'string') return undefined;
  const types = [schema.type].flat();
  if (types.includes('string')) return undefined;
  if (types.includes('number') || types.includes('integer')) return numberIn(text);
  return types.includes('boolean') && /^(true|false)$/i.test(text) ? text.length === 4 : undefined;
}
