// A real process round the built library. Usage: node agent.js JOURNAL BANK_FILE PLAN, where PLAN is JSON.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { createGuard } from 'safestate';
import { FileJournal } from '../../engine/node/file-journal.ts';

const [path, bank, written] = process.argv.slice(2);
const { dieAt, turns = true, calls = [], interactive } = JSON.parse(written);

const reach = (point) => point === dieAt && process.kill(process.pid, 'SIGKILL');
const at = (point, value) => () => reach(point) || value;

const file = new FileJournal(path);
const journal = {
  name: path,
  read: (from) => file.read(from),
  reserve: turns ? () => file.reserve() : undefined,
  async append(index, record, durable) {
    const what = record.includes('"to":"execution_stage"') ? 'permit' : record.includes('"outcome"') && 'outcome';
    if (dieAt === `writing the ${what}`) appendFileSync(path, record.slice(0, 90));
    reach(`writing the ${what}`);
    reach(`before the ${what}`);
    const won = await file.append(index, record, durable);
    reach(`after the ${what}`);
    return won;
  },
};

const guard = await createGuard({
  policy: 'payments',
  journal: interactive ? path : journal,
  tools: {
    send_money(args, { idempotencyKey }) {
      reach('in the tool, before it acts');
      appendFileSync(bank, `${JSON.stringify({ ...args, idempotencyKey })}\n`);
      reach('in the tool, after it acts');
    },
  },
  facts: at('in facts', { user_id: 'user-17', payment_token: 'tok_4242_private' }),
  judge: at('in judge', 0.99),
  confirm: at('in confirm', true),
  attest: at('in attest', true),
});

for await (const args of interactive ? createInterface({ input: process.stdin }) : calls) {
  console.log(JSON.stringify(await guard.tools.send_money(interactive ? JSON.parse(args) : args)));
}
