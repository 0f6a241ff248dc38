// Where the tests' own build of the site lives. It is under a sub-path, as on GitHub Pages, and leaves dist/ alone.
export const PORT = Number(process.env.SITE_PORT ?? 4390);
export const BASE = '/safestate/';
export const ORIGIN = `http://127.0.0.1:${PORT}`;
export const OUT = 'node_modules/.cache/test-site';
