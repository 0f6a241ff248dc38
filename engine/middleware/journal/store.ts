/** Where a journal's records are kept: a list of one-line texts that only ever grows, and that writers may share. */
export interface JournalStore {
  /** What errors call it, such as a file's path. */
  readonly name: string;
  /** The records from number `from` on, counted from 0, each exactly as it was appended. */
  read(from: number): Iterable<string> | AsyncIterable<string>;
  /** True once `record` is durably number `index`. False if that number is taken. No two writers may both get true. */
  append(index: number, record: string): boolean | Promise<boolean>;
  /** Asks other writers to wait until the function that it returns is called. It saves retries; safety does not need it. */
  reserve?(): Promise<() => void>;
  close?(): void | Promise<void>;
}

/** The journal cannot be read or written, so nothing may run. Its message holds no value from a call. */
export class JournalError extends Error {
  override readonly name = 'JournalError';

  constructor(journal: string, problem: string, options?: ErrorOptions) {
    super(`${journal}: ${problem}`, options);
  }
}

/** A journal that ends with the process, for tests and pages. It keeps every record, so it grows with every call. */
export function memoryJournal(): JournalStore {
  const records: string[] = [];
  return {
    name: 'the memory journal',
    read: (from) => records.slice(from),
    append: (index, record) => index === records.length && records.push(record) > 0,
  };
}
