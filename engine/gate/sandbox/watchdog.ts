// Fuel does not meter QuickJS's built-ins, so one of them can run for hours. Import this as "#watchdog".
// A browser cannot stop synchronous work from within: there, the page ends the worker.

export function withinTime<T>(work: () => T): T {
  return work();
}
