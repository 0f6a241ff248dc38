import { createContext, Script } from 'node:vm';
import { LIMITS } from '../input/limits.ts';

const script = new Script('work()');
const context = createContext();

/** Throws if `work` outlasts the limit, even from inside WebAssembly. */
export function withinTime<T>(work: () => T): T {
  context.work = work;
  return script.runInContext(context, { timeout: LIMITS.sandboxSeconds * 1000 });
}
