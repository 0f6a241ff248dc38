import type { GateDocument } from './policy-shape.ts';
import type { Code, Reason } from './reasons.ts';
import type { Place, Stage } from './stages.ts';
import type { Step } from './steps.ts';

export type BreakerStatus = 'active' | 'tripped' | 'probing' | 'killed';

/** The state JSON of the SafeState document, section 5. */
export interface PublishedState {
  transaction_id: string;
  current_state: Place;
  allowed_transitions: readonly Place[];
  gates: Partial<Record<Stage, GateDocument>>;
  safety_status: { circuit_breaker: BreakerStatus; refusal_flag: boolean };
}

export type Outlook = Pick<PublishedState, 'allowed_transitions' | 'gates'>;

/** Something that the guard did of its own accord, during a step or in the time before it. */
export type GuardEvent =
  | { type: 'tripped' | 'probing' | 'recovered'; breaker: string; at: number }
  | { type: 'timed_out'; tx: string; at: number }
  | { type: 'drifted'; action: string }
  | { type: 'tightened' | 'proposed' | 'loosened'; action: string; from: number; to: number };

interface Common {
  state?: PublishedState;
  events?: GuardEvent[];
}

export interface Allowed extends Common {
  status: 'ok';
}

export interface Refused extends Common {
  status: 'refused';
  reason: Code;
  reasons: readonly Reason[];
  mode?: 'advisory';
  advisory?: string;
}

export type Decision = Allowed | Refused;

export type StoredReason = Pick<Reason, 'check' | 'code'>;

/** What a journal or workpaper keeps of a decision: no words and no values. */
export interface StoredDecision {
  events?: GuardEvent[];
  reasons?: StoredReason[];
  stage?: Place;
  status: Decision['status'];
}

export interface Entry {
  decision: StoredDecision;
  step: Step;
}

/** Keys are written in order, which is the quick way through `canonical`. */
export function storedForm(decision: Decision): StoredDecision {
  return {
    events: decision.events,
    reasons: decision.status === 'refused' ? decision.reasons.map(({ check, code }) => ({ check, code })) : undefined,
    stage: decision.state?.current_state,
    status: decision.status,
  };
}
