// Holds a claim against its evidence. The build and the reader's browser both do exactly this.
import { canonical } from '../../engine/workpaper/canonical.ts';
import { subjectsOf } from '../../engine/workpaper/seal.ts';
import type { Workpaper } from '../../engine/workpaper/workpaper.ts';
import { examine } from '../verify/report.ts';
import { CATALOGUE } from './catalogue.ts';
import type { Claim } from './claim.ts';
import type { Publication } from './publication.ts';

export interface Bench {
  publication: Publication;
  open(name: string): Promise<Workpaper | undefined>;
  /** Told after each workpaper. */
  paperDone?(): void;
  /** Told now and then during a long measurement. */
  alive?(): void;
}

/** What is wrong, in sentences. Empty if the claim holds. */
export async function checkClaim(claim: Claim, bench: Bench): Promise<string[]> {
  const faults: string[] = [];
  for (const name of claim.papers) {
    const fault = await checkPaper(name, bench);
    if (fault) faults.push(`The workpaper ${name}.json is ${fault}.`);
    bench.paperDone?.();
  }
  const measured = await claim.measure(bench.alive ?? (() => {}));
  for (const key of new Set([...Object.keys(claim.stated), ...Object.keys(measured)])) {
    const [stated, found] = [claim.stated[key], measured[key]].map((value) => canonical(value ?? null));
    if (stated !== found) faults.push(`It states ${key} as ${stated}, and running it gives ${found}.`);
  }
  return faults;
}

async function checkPaper(name: string, { open, publication }: Bench): Promise<string | undefined> {
  const [paper, make] = [await open(name), CATALOGUE.get(name)];
  if (!paper || !make) return 'not published';
  const { report } = await examine(paper, { keys: [], publication });
  if (!report.verified) return report.headline;
  if (!report.published) return 'not the file that this site published';
  // The figure is measured on a fresh run, so the file counts as its evidence only if it records that very run.
  const fresh = await make();
  return canonical([...subjectsOf(paper)]) === canonical([...subjectsOf(fresh)]) ? undefined : 'of another run';
}
