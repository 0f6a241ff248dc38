import { defineCommand } from '../command.ts';
import { actionLines, EXIT_CODES, operate } from '../journal-commands.ts';

export default defineCommand({
  operands: ['JOURNAL'],
  options: { action: { value: 'NAME', help: 'Only this action; by default, all but reads' } },
  notes: [
    'Once it has exited, no guard on this journal gives another permit for those actions. Tools that are running go on.',
    EXIT_CODES,
    '',
    'Example: safestate kill agent.journal --action send_money',
  ],
  run: ([journal], { action }) =>
    operate(journal, async ({ kill, status }) => {
      await kill(action);
      return [`Switched off ${action ?? 'everything but reads'}.`, ...actionLines((await status()).actions)];
    }),
});
