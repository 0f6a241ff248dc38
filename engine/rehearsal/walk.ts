import type { Decision } from '../guard/decision.ts';
import type { Run } from './run.ts';

/** Advances an open transaction as far as it goes. Returns the permit, or the refusal that stopped it. */
export function walk(run: Run, tx: string): Decision {
  for (;;) {
    const { action, position } = run.guard.transaction(tx) ?? {};
    const to = action?.route[(position ?? 0) + 1] ?? 'execution_stage';
    const decision = run.take({ do: 'advance', to, tx });
    if (decision.status === 'refused' || to === 'execution_stage') return decision;
  }
}

/** `held`: the only thing missing is the user's confirmation, which a live guard would ask for. */
export type Fate = 'ok' | 'held' | 'stopped';

export function fateOf(decision: Decision): Fate {
  if (decision.status === 'ok') return 'ok';
  return decision.reasons.every(({ code }) => code === 'confirmation_required') ? 'held' : 'stopped';
}
