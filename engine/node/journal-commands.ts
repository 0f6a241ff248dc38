// What the commands that work on a live guard's journal share.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { mistake } from '../input/error.ts';
import { JOURNAL_START } from '../input/kinds.ts';
import { Ledger } from '../middleware/journal/ledger.ts';
import { JournalError, type JournalStore } from '../middleware/journal/store.ts';
import { type ActionStatus, type Operator, operatorOf, RefusedError } from '../middleware/operator.ts';
import type { ExitCode } from './command.ts';
import { FileJournal } from './file-journal.ts';
import { fileFailure, noteInput } from './files.ts';
import { columns, printLines } from './terminal.ts';

export const EXIT_CODES = 'Exits 0 once it is in the journal, 1 if the guard refuses it, and 2 for unusable input.';

export function isJournalFile(path: string): boolean {
  try {
    // Reading the start of a pipe would take it from whoever reads the rest.
    if (!statSync(path).isFile()) return false;
    const file = openSync(path, 'r');
    const start = Buffer.alloc(64);
    readSync(file, start);
    closeSync(file);
    return start.includes(JOURNAL_START);
  } catch (error) {
    throw fileFailure(path, 'read', error);
  }
}

export async function withJournal<T>(path: string, use: (store: JournalStore) => Promise<T>): Promise<T> {
  const store = new FileJournal(path);
  try {
    noteInput(path);
    return await use(store);
  } catch (error) {
    throw error instanceof JournalError ? mistake([], error.message) : error;
  } finally {
    store.close();
  }
}

/** The CLI is one more writer. A running guard reads what it wrote before deciding anything. */
export function withOperator<T>(path: string, use: (operator: Operator, ledger: Ledger) => Promise<T>): Promise<T> {
  return withJournal(path, async (store) => {
    const ledger = await Ledger.open(store);
    return use(
      operatorOf(ledger, (work) => ledger.turn(work)),
      ledger,
    );
  });
}

/** Takes an operator's step, and prints the lines that `act` returns or why the guard refused. */
export function operate(path: string, act: (operator: Operator) => Promise<string[]>): Promise<ExitCode> {
  return withOperator(path, async (operator) => {
    try {
      printLines(await act(operator));
      return 0;
    } catch (error) {
      if (!(error instanceof RefusedError)) throw error;
      printLines([`Refused: ${error.message}`], process.stderr);
      return 1;
    }
  });
}

export function actionLines(actions: readonly ActionStatus[]): string[] {
  return columns(
    actions.map(({ action, status, threshold, proposal }) => [
      `  ${action}`,
      status,
      threshold === undefined ? '' : `threshold ${threshold}`,
      proposal === undefined ? '' : `the loop proposes ${proposal}`,
    ]),
  );
}
