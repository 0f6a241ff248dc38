// Publishes the workpapers. Build time only, because it may hold the signing key.
import { digest } from '../../engine/workpaper/canonical.ts';
import { readPrivateKey } from '../../engine/workpaper/keys.ts';
import type { Workpaper } from '../../engine/workpaper/workpaper.ts';
import { CATALOGUE } from './catalogue.ts';
import type { Publication } from './publication.ts';

const KEY_VARIABLE = 'SAFESTATE_SIGNING_KEY';

export interface Published {
  papers: Map<string, Workpaper>;
  publication: Publication;
}

/** Signed if there is a key, in PEM. One that cannot be read fails the build. */
export async function publish(text?: string): Promise<Published> {
  const key = text ? await readPrivateKey({ name: KEY_VARIABLE, text }) : undefined;
  const papers = new Map<string, Workpaper>();
  for (const [name, make] of CATALOGUE) papers.set(name, await make(key));
  const seals = Object.fromEntries([...papers].map(([name, { seal }]) => [name, digest(seal)]));
  return { papers, publication: { seals, key: key && { id: key.publicKey.id, spki: key.publicKey.spki } } };
}

let once: Promise<Published> | undefined;

export function published(): Promise<Published> {
  once ??= publish(process.env[KEY_VARIABLE]);
  return once;
}
