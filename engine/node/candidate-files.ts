// What the gate's commands share: a candidate's folder, and the contract that it is held to.
import { readdirSync, readlinkSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { type Candidate, candidateOf, SKIPPED_FOLDERS } from '../gate/candidate.ts';
import { fileMistake } from '../input/error.ts';
import { fileFailure, readBytes } from './files.ts';

export const CONTRACT_OPTION = { value: 'FILE', required: true, help: 'The contract, in JSON or YAML' } as const;

/** `outputs` are what the command will write: inside the folder, they would change what was just judged. */
export function readCandidate(folder: string, outputs: (string | undefined)[] = []): Candidate {
  for (const output of outputs.filter((path) => path !== undefined)) {
    const way = relative(folder, output);
    if (!/^\.\.([/\\]|$)/.test(way) && !isAbsolute(way)) {
      throw fileMistake(output, 'is inside the candidate, and would change its digest; write it somewhere else');
    }
  }
  return candidateOf(filesIn(folder, ''));
}

function* filesIn(folder: string, prefix: string): Generator<[string, Uint8Array | string]> {
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry.name);
    if (SKIPPED_FOLDERS.includes(entry.name)) continue;
    if (entry.isDirectory()) yield* filesIn(path, `${prefix}${entry.name}/`);
    else if (entry.isFile()) yield [prefix + entry.name, readBytes(path)];
    // Never followed: a candidate could point one at a secret, import it, and read it in the workpaper.
    else if (entry.isSymbolicLink()) yield [`${prefix}${entry.name}/(link)`, readlinkSync(path)];
  }
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    const isFile = (error as NodeJS.ErrnoException).code === 'ENOTDIR';
    throw isFile
      ? fileMistake(folder, "is not a folder; give the folder of the candidate's modules")
      : fileFailure(folder, 'read', error);
  }
}
