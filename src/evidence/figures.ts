// Importing this fails the build unless every claim agrees with its evidence.
import { checkClaim } from './check.ts';
import type { Claim } from './claim.ts';
import { CLAIMS, type ClaimId } from './claims/index.ts';
import { published } from './papers.ts';

const { papers, publication } = await published();
const faults: string[] = [];
for (const [id, claim] of Object.entries<Claim>(CLAIMS)) {
  const found = await checkClaim(claim, { publication, open: async (name) => papers.get(name) });
  faults.push(...found.map((fault) => `${id}: ${fault}`));
}
const cited = new Set(Object.values<Claim>(CLAIMS).flatMap((claim) => claim.papers));
faults.push(...[...papers.keys()].filter((name) => !cited.has(name)).map((name) => `No claim covers the run ${name}.`));
if (faults.length > 0)
  throw new Error(`The claims in src/evidence/claims and their evidence disagree.\n${faults.join('\n')}`);

export const figures = Object.fromEntries(Object.entries(CLAIMS).map(([id, { stated }]) => [id, stated])) as {
  [Id in ClaimId]: (typeof CLAIMS)[Id]['stated'];
};
