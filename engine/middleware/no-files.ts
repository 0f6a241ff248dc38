// Stands in for node/named-files.ts where there is no file system.
import { mistake } from '../input/error.ts';
import type { Source } from '../input/source.ts';
import type { JournalStore } from './journal/store.ts';

export function policyNamed(_reference: string): Promise<Source> {
  throw mistake([], 'can be a name or a path only in Node; give the policy itself, or its text as { name, text }');
}

export function journalAt(_path: string): JournalStore {
  throw mistake(['journal'], 'can be a path only in Node; give memoryJournal(), or a store of your own');
}
