// What a proposal must meet to enter a stage. It reads the transaction and changes no decision-bearing state.
import { type Json, type JsonObject, own } from '../input/json.ts';
import type { Condition } from '../rules/expression.ts';
import { canonical } from '../workpaper/canonical.ts';
import type { Entrance, Fact, Rule } from './action.ts';
import { byCheck, checkArguments } from './arguments.ts';
import { checkGrounding, originsForRules } from './grounding.ts';
import { type Reason, reasons } from './reasons.ts';
import { holdsStandIn, meetsStandIn } from './stand-in.ts';
import { type Micros, seconds } from './time.ts';
import type { Proposal, Transaction } from './transaction.ts';
import { isUnassessable } from './unassessed.ts';

/** In the replay of a workpaper: the result that it stores for a check that needs a hidden value. */
export type Attested = (check: string) => Reason[];

export interface Attempt {
  tx: Transaction;
  entrance: Entrance;
  now: Micros;
  attested: Attested | undefined;
  replay: boolean;
  /** Every check adds what it finds, so that a refusal lists all that is wrong. */
  faults: Reason[];
}

export function checkProposal(attempt: Attempt, threshold: number | undefined): void {
  const { tx, entrance } = attempt;
  checkArgumentsOnce(attempt);
  checkGrounding(attempt);
  for (const fact of entrance.facts) checkFact(attempt, fact);
  if (tx.action.limit) checkLimit(attempt, tx.action.limit);
  if (entrance.minimumConfidence !== undefined) checkConfidence(attempt, threshold ?? entrance.minimumConfidence);
  for (const rule of entrance.rules) checkRule(attempt, rule);
}

function checkArgumentsOnce({ tx: { action, proposal }, attested, faults }: Attempt): void {
  const { args } = proposal;
  proposal.argumentFaults ??= checkArguments(action.arguments, args);
  const checked = action.arguments.schema || action.arguments.budgeted;
  if (!attested || !checked || !holdsStandIn(args)) {
    for (const fault of proposal.argumentFaults) faults.push(fault);
    return;
  }
  // Where one part of a schema depends on another, a hidden value can change the result for any argument.
  const names = action.arguments.interdependent
    ? [...new Set([...Object.keys(args), ...action.arguments.names])]
    : Object.keys(args).filter((name) => holdsStandIn(args[name]));
  const hidden = new Set(names.map((name) => `argument:${name}`));
  if (action.arguments.interdependent) hidden.add('arguments');
  const rerun = proposal.argumentFaults.filter(({ check }) => !hidden.has(check));
  for (const fault of [...rerun, ...[...hidden].flatMap(attested)].sort(byCheck)) faults.push(fault);
}

function checkFact({ tx: { proposal }, now, replay, faults }: Attempt, { name, attested, maxAge }: Fact): void {
  if (replay && attested && !proposal.provided.has(name)) return;
  const value = proposal.fields.get(name);
  const provided = proposal.provided.get(name);
  if (attested && !(value === true && provided?.bySystem)) faults.push(reasons.missingAttestation(name));
  else if (!provided || value === null || value === false || value === '') faults.push(reasons.missingField(name));
  else if (now - provided.at >= maxAge) faults.push(reasons.stale(name, seconds(now - provided.at), seconds(maxAge)));
}

function checkConfidence({ tx, replay, faults }: Attempt, minimum: number): void {
  const { judgement } = tx.proposal;
  if (replay && !judgement) return;
  if (!judgement) faults.push(reasons.noJudgement());
  else if (!(judgement.confidence >= minimum)) faults.push(reasons.lowConfidence(judgement.confidence, minimum));
}

function checkLimit(attempt: Attempt, limit: Condition): void {
  const holds = evaluate(attempt, limit, 'limit');
  if (!holds) attempt.faults.push(reasons.overLimit(limit.source, holds === false));
}

function checkRule(attempt: Attempt, rule: Rule): void {
  const holds = evaluate(attempt, rule.condition, rule.check);
  if (holds) return;
  const unanswered =
    !attempt.tx.proposal.judgement?.answers && rule.condition.reads.some(([root]) => root === 'answers');
  const word = holds === false ? reasons.ruleBroken : unanswered ? reasons.ruleUnanswered : reasons.ruleUnevaluable;
  attempt.faults.push(word(rule));
}

const NO_ANSWERS = {};

/** True when there is nothing more to report: it holds, its stored result was taken, or its cause is listed already. */
function evaluate({ tx, attested, replay, faults }: Attempt, condition: Condition, check: string): boolean | undefined {
  const { proposal } = tx;
  if (proposal.upheld.includes(condition)) return true;
  if (replay && isUnassessable(tx, condition)) return true;
  if (attested && condition.reads.some((path) => readsHidden(proposal, path))) {
    faults.push(...attested(check));
    return true;
  }
  if (faults.length > 0 && isExplained(condition, faults, 'insufficient_information')) return true;
  const { args, fields, judgement } = proposal;
  const origins = proposal.origins && originsForRules(proposal.origins);
  const holds = condition.test({ args, fields, origins, answers: judgement?.answers ?? NO_ANSWERS });
  if (holds) proposal.upheld.push(condition);
  return holds === undefined && isExplained(condition, faults, 'invalid_arguments') ? true : holds;
}

/** A rule over a missing or mistyped value would only repeat that fault in a more puzzling way. */
function isExplained({ reads }: Condition, faults: Reason[], code: Reason['code']): boolean {
  const names = (check: string, [root, name]: readonly string[]) =>
    check === (root === 'answers' ? 'judgement' : root === 'fields' ? `field:${name}` : `argument:${name}`);
  return faults.some((fault) => fault.code === code && reads.some((path) => names(fault.check, path)));
}

function readsHidden({ args, fields }: Proposal, [root, ...path]: readonly string[]): boolean {
  if (root === 'args') return meetsStandIn(args, path);
  if (root !== 'fields') return false;
  const [name, ...inside] = path;
  return name === undefined ? [...fields.values()].some(holdsStandIn) : meetsStandIn(fields.get(name), inside);
}

export function checkAlternatives({ tx: { action, proposal }, replay, faults }: Attempt): void {
  if (!action.document.alternatives || (replay && !proposal.options)) return;
  const { minimum, compare } = action.document.alternatives;
  const identity = (option: JsonObject) => canonical(compare.map((name): Json => own(option, name) ?? null));
  const weighed = new Set(proposal.options?.map(identity));
  if (weighed.size < minimum) faults.push(reasons.tooFewOptions(weighed.size, minimum));
  else if (!weighed.has(identity(proposal.args))) faults.push(reasons.notAnOption(compare));
}

export function checkConfirmation({ tx: { action, proposal }, now, faults }: Attempt): void {
  if (!action.needsConfirmation) return;
  if (proposal.confirmedAt === undefined) faults.push(reasons.unconfirmed());
  else if (now - proposal.confirmedAt >= action.confirmationLasts) {
    faults.push(reasons.confirmationExpired(seconds(action.confirmationLasts)));
  }
}
