// The package's entry point, for Node and for browsers.
export { createInterlock, type Interlock, InterlockRefusal, type InvocationStore } from './gate/interlock.ts';
export type { Code } from './guard/reasons.ts';
export { InputError } from './input/error.ts';
export { type Conversation, createGuard, type LiveGuard } from './middleware/create-guard.ts';
export { JournalError, type JournalStore, memoryJournal } from './middleware/journal/store.ts';
export type { Controller } from './middleware/open.ts';
export { RefusedError, type Status } from './middleware/operator.ts';
export { ToolFailure } from './middleware/results.ts';
export type {
  Answer,
  Call,
  Execution,
  GuardedTools,
  Hooks,
  JevAnswer,
  Refusal,
  Result,
  Settings,
  Timeouts,
  Tools,
} from './middleware/types.ts';
