export interface ProgressReport {
  done: number;
  total: number;
  label?: string;
}

const LEAST_GAP_MS = 50;
let lastSent = 0;

/** For an area's long work. It is cheap to call often, and it tells the page's watchdog that the worker is alive. */
export function reportProgress(done: number, total: number, label?: string): void {
  const now = performance.now();
  if (now - lastSent < LEAST_GAP_MS && done > 0) return;
  lastSent = now;
  postMessage({ progress: { done, total, label } satisfies ProgressReport });
}
