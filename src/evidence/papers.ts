// The workpapers that the site publishes. It runs at build time only, because it may hold the signing key.
import { workpaperOf } from '../../engine/rehearsal/evidence.ts';
import type { Run } from '../../engine/rehearsal/run.ts';
import { playCalibration } from '../../engine/rehearsal/stories/calibration.ts';
import { playDrift } from '../../engine/rehearsal/stories/drift.ts';
import { playOutage } from '../../engine/rehearsal/stories/outage.ts';
import { digest } from '../../engine/workpaper/canonical.ts';
import { type PrivateKey, readPrivateKey } from '../../engine/workpaper/keys.ts';
import type { Workpaper } from '../../engine/workpaper/workpaper.ts';
import { playScenario } from '../runs/scenario-run.ts';
import { playToolCalls } from '../runs/tool-calls.ts';
import { bundledNames, bundledPolicy, bundledRecording } from '../site/shelf.ts';
import type { Publication } from './publication.ts';

const KEY_VARIABLE = 'SAFESTATE_SIGNING_KEY';

async function guardRuns(): Promise<[string, { run: Run }][]> {
  const scenarios = bundledNames('scenarios').map(
    async (name): Promise<[string, { run: Run }]> => [name, await playScenario(name)],
  );
  const shipping = await bundledPolicy('shipping');
  return [
    ...(await Promise.all(scenarios)),
    ['tool-calls', await playToolCalls()],
    ['outage', playOutage(shipping)],
    ['drift', playDrift(shipping)],
    ['calibration', playCalibration(await bundledPolicy('entity-merge'), await bundledRecording('entity-match'))],
  ];
}

export interface Published {
  papers: Map<string, Workpaper>;
  publication: Publication;
}

export async function publish(key?: PrivateKey): Promise<Published> {
  const papers = new Map<string, Workpaper>();
  for (const [name, { run }] of await guardRuns()) papers.set(name, await workpaperOf(run, key));
  const seals = Object.fromEntries([...papers].map(([name, { seal }]) => [name, digest(seal)]));
  return { papers, publication: { seals, key: key && { id: key.publicKey.id, spki: key.publicKey.spki } } };
}

let once: Promise<Published> | undefined;

/** Signed if the build was given a key. A key that cannot be read fails the build. */
export function published(): Promise<Published> {
  const text = process.env[KEY_VARIABLE];
  once ??= text ? readPrivateKey({ name: KEY_VARIABLE, text }).then(publish) : publish();
  return once;
}
