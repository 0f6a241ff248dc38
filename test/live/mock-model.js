import { MockLanguageModelV4, simulateReadableStream } from 'ai/test';

/** Each of `turns` is a list of `[tool, input]` that the model calls together. After them it says "Done". */
export function mockModel(...turns) {
  let calls = 0;
  const next = () => {
    const content = turns.shift()?.map(([toolName, input]) => {
      return { type: 'tool-call', toolCallId: `call-${++calls}`, toolName, input: JSON.stringify(input) };
    });
    const finishReason = { unified: content ? 'tool-calls' : 'stop' };
    return { content, end: { finishReason, usage: { inputTokens: {}, outputTokens: {} } } };
  };
  return new MockLanguageModelV4({
    async doGenerate() {
      const { content = [{ type: 'text', text: 'Done' }], end } = next();
      return { content, ...end, warnings: [] };
    },
    async doStream() {
      const { content = [], end } = next();
      return { stream: simulateReadableStream({ chunks: [...content, { type: 'finish', ...end }] }) };
    },
  });
}
