import { createServer } from 'node:http';
import { chromium } from '@playwright/test';
import { build } from 'esbuild';
import { findBrowser } from '../../.ci/browsers.mjs';

/**
 * Bundles `file` for the browser and starts it as a worker in Chromium. `use` is given a function that calls the
 * worker's exports by name. `files` are served beside it, by path.
 */
export async function inWorker(file, files, use) {
  const contents = `import * as api from ${JSON.stringify(file)}; onmessage = async ({ data }) => postMessage(await api[data]());`;
  const bundle = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  const served = { '/': '', '/worker.js': bundle.outputFiles[0].text, ...files };
  const server = createServer(({ url }, response) => {
    response.setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'text/html');
    response.end(served[url]);
  }).listen(0, '127.0.0.1');
  const browser = await chromium.launch({ executablePath: findBrowser('chromium') });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const worker = await page.evaluateHandle(() => new Worker('/worker.js', { type: 'module' }));
    const ask = (running, name) =>
      new Promise((resolve, reject) => {
        Object.assign(running, { onmessage: ({ data }) => resolve(data), onerror: reject }).postMessage(name);
      });
    await use((name) => worker.evaluate(ask, name));
  } finally {
    await browser.close();
    server.close();
  }
}
