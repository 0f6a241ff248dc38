import { expose } from 'comlink';
import { config } from 'zod/mini';
import { InputError, type Problem } from '../../engine/input/error.ts';
import { AREAS, type Areas } from './areas.ts';

// Zod would otherwise try `new Function`, which the content security policy reports.
config({ jitless: true });

/** Comlink keeps only an error's name and message, so an InputError crosses as a value. */
type Reply = { value: unknown } | { problems: readonly Problem[]; message: string };

export async function answer(area: keyof Areas, name: string, args: unknown[]): Promise<Reply> {
  const functions = await AREAS[area]();
  try {
    return { value: await Reflect.apply(Reflect.get(functions, name), undefined, args) };
  } catch (error) {
    if (error instanceof InputError) return { problems: error.problems, message: error.message };
    throw error;
  }
}

expose(answer);
