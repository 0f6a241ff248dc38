// What the library makes of a name or a path, in Node.
import type { Source } from '../input/source.ts';
import type { JournalStore } from '../middleware/journal/store.ts';
import { FileJournal } from './file-journal.ts';
import { diskShelf } from './shelf.ts';

export function policyNamed(reference: string): Promise<Source> {
  return diskShelf().policy(reference);
}

export function journalAt(path: string): JournalStore {
  return new FileJournal(path);
}
