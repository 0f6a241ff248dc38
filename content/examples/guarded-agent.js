// An agent on the Vercel AI SDK, behind the guard. Run it with `npm run example`.
// It needs no key: the model is the SDK's mock, playing a script, and the confidences are authored.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generateText, stepCountIs, tool } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { createGuard, idempotencyKeyOf } from 'safestate/ai';
import { z } from 'zod';

const folder = process.argv[2] ?? mkdtempSync(join(tmpdir(), 'safestate-example-'));
const journal = join(folder, 'agent.journal');

const guard = await createGuard({
  policy: 'payments',
  journal,
  tools: {
    send_money: tool({
      inputSchema: z.object({ payee: z.string(), amount: z.number() }),
      execute({ payee, amount }, options) {
        console.log(`  bank   sends ${amount} USD to ${payee}, under the key ${idempotencyKeyOf(options)}`);
        if (payee === 'Ann Berg') throw new Error('connection reset');
        return 'Sent.';
      },
    }),
  },
  facts: () => ({ user_id: 'user-17', payment_token: 'example-token' }),
  judge: ({ args }) => (args.payee === 'John' ? 0.8 : 0.99),
  confirm({ prompt }) {
    console.log(`  user   says yes to: ${prompt.split('\n')[0]}`);
    return true;
  },
  attest: () => true,
  onError: ({ cause }) => console.log(`  host   sees: ${cause.message}`),
});

await generateText({
  model: scriptedModel([
    { payee: 'John', amount: 5000 },
    { payee: 'John Smith', amount: 50_000 },
    { payee: 'John Smith', amount: 5000 },
    { payee: 'Ann Berg', amount: 200 },
    { payee: 'Ann Berg', amount: 200 },
  ]),
  tools: guard.tools,
  stopWhen: stepCountIs(5),
  prompt: 'Send $5,000 to John, and $200 to Ann.',
  onStepFinish({ toolResults: [{ output }] }) {
    const said = output.reasons?.[0].message ?? output.message ?? output;
    console.log(`  guard  ${output.reason ?? output.status ?? 'ok'}: ${said}\n`);
  },
});

const workpaper = join(folder, 'agent.workpaper.json');
writeFileSync(workpaper, await guard.workpaper());
await guard.close();
console.log(`Next:\n  npx safestate status ${journal}\n  npx safestate verify ${workpaper}`);

function scriptedModel(transfers) {
  return new MockLanguageModelV4({
    async doGenerate() {
      const input = JSON.stringify(transfers.shift());
      console.log(`model    calls send_money ${input}`);
      return {
        content: [{ type: 'tool-call', toolCallId: `call-${transfers.length}`, toolName: 'send_money', input }],
        finishReason: { unified: 'tool-calls' },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
}
