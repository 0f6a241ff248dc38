// The entry point "safestate/ai", for the Vercel AI SDK.
export { type AiGuard, createGuard, type GuardedToolSet, idempotencyKeyOf } from './middleware/ai-sdk.ts';
export { memoryJournal } from './middleware/journal/store.ts';
export { ToolFailure } from './middleware/results.ts';
