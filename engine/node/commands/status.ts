import type { Action } from '../../guard/action.ts';
import type { Listed, Status } from '../../middleware/operator.ts';
import { hiderOf } from '../../rehearsal/redaction/hide.ts';
import { defineCommand } from '../command.ts';
import { actionLines, withOperator } from '../journal-commands.ts';
import { printJson, printLines } from '../terminal.ts';

const HEADINGS = {
  unknown: 'Unknown outcomes; find out what happened, then run "safestate settle":',
  running: 'No outcome yet; still running, or unknown if their guard has died:',
  pending: "Waiting for the user's answer:",
};

type Calls = Record<keyof typeof HEADINGS, Listed[]>;

export default defineCommand({
  operands: ['JOURNAL'],
  options: { json: { help: 'Print { "actions", "unknown", "running", "pending" }' } },
  notes: [
    'It adds nothing to the journal. Secret arguments are hidden.',
    '',
    'Example: safestate status agent.journal',
  ],
  run: ([journal], { json }) =>
    withOperator(journal, async (operator, { policy }) => {
      const { actions, unknown, running, pending } = await operator.status();
      // A pending call's prompt lists its secrets too, so it is left out.
      const shown = ({ tx, action, args, user, since }: Listed): Listed => {
        const hide = hiderOf(policy.actions.get(action) as Action, args);
        return { tx, action, args: hide(args), user, since };
      };
      const calls = { unknown: unknown.map(shown), running: running.map(shown), pending: pending.map(shown) };
      if (json) printJson({ actions, ...calls });
      else printLines(report(`${journal} (policy ${policy.document.name})`, actions, calls));
      return 0 as const;
    }),
});

function* report(title: string, actions: Status['actions'], calls: Calls): Generator<string> {
  yield* [title, '', ...actionLines(actions)];
  for (const [kind, heading] of Object.entries(HEADINGS)) {
    const listed = calls[kind as keyof Calls];
    if (listed.length > 0) yield* ['', heading];
    for (const { tx, action, args, user, since } of listed) {
      yield `  ${tx}  ${since}  ${action} ${JSON.stringify(args)}${user ? ` for ${user}` : ''}`;
    }
  }
  if (Object.values(calls).flat().length === 0) yield* ['', 'Nothing is unknown, running or pending.'];
}
