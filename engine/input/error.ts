import { visible } from './wording.ts';

export type Path = readonly (string | number)[];

export interface Position {
  /** Both count from 1. */
  line: number;
  column: number;
}

/** One mistake in something that a user brought. */
export interface Problem {
  cause: string;
  path: Path;
  file?: string;
  position?: Position;
}

const MOST_SHOWN = 10;

/** Unusable input. Its message is written for the user and is shown without a stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    const shown = problems.slice(0, MOST_SHOWN);
    const more = problems.length > shown.length ? [`and ${problems.length - shown.length} more`] : [];
    super([...shown.map(describeProblem), ...more].join('\n'));
    this.problems = shown;
  }
}

export function mistake(path: Path, cause: string): InputError {
  return new InputError([{ path: [...path], cause }]);
}

export function fileMistake(file: string, cause: string, position?: Position): InputError {
  return new InputError([{ path: [], cause, file, position }]);
}

export function formatPath(path: Path): string {
  return path.map((key, i) => (typeof key === 'number' ? `[${key}]` : i === 0 ? key : `.${key}`)).join('');
}

export function describeProblem({ file, position, path, cause }: Problem): string {
  const place = [file, position?.line, position?.column].filter((part) => part !== undefined).join(':');
  return visible([place, formatPath(path), cause].filter(Boolean).join(': '));
}

/** Runs a loader on part of a document, so that its mistakes carry the path from the top. */
export async function within<T>(prefix: Path, load: () => T | Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map((p) => (p.file ? p : { ...p, path: [...prefix, ...p.path] })));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
