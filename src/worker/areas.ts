/** What the pages may ask of the engine: each area is a module of functions, loaded when it is first called. */
export const AREAS = {
  files: () => import('./areas/files.ts'),
  outcomes: () => import('./areas/outcomes.ts'),
  rehearse: () => import('./areas/rehearse.ts'),
  runs: () => import('./areas/runs.ts'),
  verify: () => import('./areas/verify.ts'),
  gate: () => import('./areas/gate.ts'),
  evidence: () => import('./areas/evidence.ts'),
};

export type Areas = { [Name in keyof typeof AREAS]: Awaited<ReturnType<(typeof AREAS)[Name]>> };
