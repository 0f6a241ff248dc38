import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

/** The built command line, which `npm run build:engine` makes. */
export function safestate(...args) {
  return execFileSync(process.execPath, ['engine/dist/cli/safestate.js', ...args], { maxBuffer: 1e9 }).toString();
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).click(),
  ]);
  return readFileSync(await download.path(), 'utf8');
}

/** `files` maps a name to its text. */
export function choose(page, files) {
  const chosen = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: 'text/plain',
    buffer: Buffer.from(text),
  }));
  return page.locator('input[type=file]').setInputFiles(chosen);
}

export const gzipped = (bytes) => gzipSync(bytes).length;
