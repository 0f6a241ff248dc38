// The bundled policies and recordings, and users' own, from the disk.
import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join } from 'node:path';
import { loadPolicy, type Policy } from '../guard/policy.ts';
import { readDocument } from '../input/document.ts';
import { mistake } from '../input/error.ts';
import { quote, suggestion } from '../input/wording.ts';
import { parseRecording, Recordings } from '../jev/recording.ts';
import type { Shelf } from '../rehearsal/shelf.ts';
import { readSource } from './files.ts';

/** The package finds itself by name, so this holds in the source tree and in a build alike. */
export function bundled(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('safestate/package.json')), 'recordings', ...parts);
}

/** Paths are taken from `folder`. `recordingFiles` are the user's own, beside the bundled ones. */
export function diskShelf(folder = '.', recordingFiles: readonly string[] = []): Shelf {
  return {
    async policy(reference) {
      const names = readdirSync(bundled('policies')).map((file) => file.replace(/\.yaml$/, ''));
      if (names.includes(reference)) return readSource(bundled('policies', `${reference}.yaml`));
      const path = isAbsolute(reference) ? reference : join(folder, reference);
      if (/[./\\]/.test(reference) || existsSync(path)) return readSource(path);
      const hint = suggestion(reference, names) || ` (${names.join(', ')})`;
      throw mistake([], `${quote(reference)} is neither a file nor a bundled policy${hint}`);
    },
    async recordings() {
      const files = [...recordingFiles, ...readdirSync(bundled('jev')).map((file) => bundled('jev', file))];
      return new Recordings(await Promise.all(files.map((file) => readDocument(readSource(file), parseRecording))));
    },
  };
}

/** A bundled name, or a path from the working folder. */
export async function readPolicy(reference: string): Promise<Policy> {
  return readDocument(await diskShelf().policy(reference), loadPolicy);
}
