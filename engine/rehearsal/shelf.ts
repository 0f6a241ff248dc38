import type { Source } from '../input/source.ts';
import type { Recordings } from '../jev/recording.ts';

/** Where a rehearsal finds what a scenario refers to. The CLI reads the disk; the site has its bundle. */
export interface Shelf {
  /** A bundled policy by its name, or a file by its path from the scenario. Throws an InputError if there is none. */
  policy(reference: string): Promise<Source>;
  /** Called only when a recording is needed. */
  recordings(): Promise<Recordings>;
}
