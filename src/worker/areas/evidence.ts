import { messageOf } from '../../../engine/input/error.ts';
import { readWorkpaper } from '../../../engine/verifier/verify.ts';
import { checkClaim } from '../../evidence/check.ts';
import { CLAIMS, type ClaimId } from '../../evidence/claims/index.ts';
import { fetchPaper } from '../../evidence/fetch-paper.ts';
import type { Publication } from '../../evidence/publication.ts';
import { reportProgress } from '../progress.ts';
import { readFile } from '../read-file.ts';

/** What is wrong with a claim, if anything. A workpaper counts as one piece of work, and so does the figure. */
export async function check(id: string, publication: Publication, done: number, total: number): Promise<string[]> {
  const claim = CLAIMS[id as ClaimId];
  const fetched = new Map(claim.papers.map((name) => [name, fetchPaper(name)]));
  // Each is awaited in its turn; until then its failure must not count as unhandled.
  for (const file of fetched.values()) file.catch(() => {});
  let pieces = done;
  const alive = () => reportProgress(pieces, total);
  alive();
  return checkClaim(claim, {
    publication,
    open: async (name) => readWorkpaper(await readFile(await (fetched.get(name) as Promise<File>))),
    paperDone: () => reportProgress(++pieces, total),
    alive,
  }).catch((error) => [messageOf(error)]);
}
