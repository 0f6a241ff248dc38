// Turns an answer from Jev into the guard's `judge` step, or into the reason that there is no judgement.
import type { ConfidenceSource, StepOf } from '../guard/steps.ts';
import type { Transaction } from '../guard/transaction.ts';
import { sameJson } from '../input/json.ts';
import type { RecordedCall } from '../jev/recording.ts';
import { parseResponse } from '../jev/wire.ts';

export type Judged = Pick<StepOf<'judge'>, 'jev' | 'missing' | 'source'>;

export function fromResponse(response: unknown, source: ConfidenceSource, request?: string): Judged {
  const parsed = parseResponse(response);
  return parsed ? { jev: { answers: parsed.answers, model: parsed.model, request }, source } : { missing: 'malformed' };
}

/** A recording answers only its own request: after any edit to the proposal it has nothing to say. */
export function fromRecording(call: RecordedCall | undefined, tx: Transaction | undefined, take = 1): Judged {
  const response = call?.responses[take - 1];
  if (!call || !response) return { missing: 'no_recording' };
  const same = call.proposal.action === tx?.action.name && sameJson(call.proposal.args, tx.proposal.args);
  return same ? fromResponse(response, 'recorded', call.request) : { missing: 'other_proposal' };
}
