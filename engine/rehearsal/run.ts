import type { Decision } from '../guard/decision.ts';
import { Guard, type GuardOptions } from '../guard/guard.ts';
import type { Policy } from '../guard/policy.ts';
import type { Step } from '../guard/steps.ts';

/** Steps and what the guard made of them, side by side. */
export class Run {
  readonly title: string;
  /** In the replay of several conversations, the guard of the latest. */
  guard: Guard;
  readonly steps: Step[] = [];
  readonly decisions: Decision[] = [];

  constructor(title: string, policy: Policy, options?: GuardOptions) {
    this.title = title;
    this.guard = new Guard(policy, options);
  }

  take(step: Step): Decision {
    const decision = this.guard.step(step);
    this.steps.push(step);
    this.decisions.push(decision);
    return decision;
  }
}
