import { CLAIMS, type ClaimId } from './claims/index.ts';

/** For any page to quote. The evidence page fails the build unless each is what the engine measures. */
export const figures = Object.fromEntries(Object.entries(CLAIMS).map(([id, { stated }]) => [id, stated])) as {
  [Id in ClaimId]: (typeof CLAIMS)[Id]['stated'];
};
