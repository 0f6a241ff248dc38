// The options that every command with a workpaper to write shares.
import { mistake } from '../input/error.ts';
import { type PrivateKey, readPrivateKey } from '../workpaper/keys.ts';
import { type Workpaper, workpaperPieces } from '../workpaper/workpaper.ts';
import { readSource, writeOutput } from './files.ts';

export const WORKPAPER_OPTIONS = {
  out: { value: 'WORKPAPER', help: 'Write the workpaper here' },
  key: { value: 'KEY', help: 'Sign it with this private key' },
} as const;

/** Does nothing without `out`. */
export async function saveWorkpaper(
  { out, key }: { out?: string; key?: string },
  seal: (key?: PrivateKey) => Promise<Workpaper>,
): Promise<void> {
  if (out === undefined && key !== undefined) throw mistake([], '--key signs a workpaper, so it needs --out');
  if (out === undefined) return;
  writeOutput(out, workpaperPieces(await seal(key === undefined ? undefined : await readPrivateKey(readSource(key)))));
}
