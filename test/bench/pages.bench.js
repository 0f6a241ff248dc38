// What a reader waits for on the built site, from a fresh page each time, so the worker's start is included.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { findBrowser } from '../../.ci/browsers.mjs';
import { median } from './harness.js';
import { KINDS, manyRuns } from './transcripts-work.js';
import { transferWorkpaper } from './transfer-work.js';

process.env.ASTRO_TELEMETRY_DISABLED = '1';
const { build, preview } = await import('astro');
const site = {
  outDir: 'node_modules/.cache/bench-site',
  logLevel: 'silent',
  server: { host: '127.0.0.1', port: 4391 },
};
await build(site);
const server = await preview(site);
const browser = await chromium.launch({ executablePath: findBrowser('chromium') });
const folder = mkdtempSync(join(tmpdir(), 'safestate-bench-'));

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const choose = (path) => (page) => page.locator('input[type=file]').first().setInputFiles(path);
const click = (name) => (page) => page.getByRole('button', { name }).first().click();
const paper = async (entries) => file(`${entries}.json`, await transferWorkpaper(entries));
const transcripts = (runs) => file(`${runs}.jsonl`, manyRuns(KINDS[0], runs));

const ACTIONS = [
  [
    'Decide a changed run again',
    'runs/transfer-three-ways/',
    (page) => page.getByLabel('amount').fill('9'),
    'Decided again',
  ],
  [
    'Move the threshold over 111 calls',
    'runs/tool-calls/',
    (page) => page.getByLabel('Threshold').fill('1'),
    /1\d of 33/,
  ],
  ['Change the outage', 'runs/outage/', (page) => page.getByLabel('Calls that fail').fill('0'), '0 failed, against'],
  ['Verify 22 entries', 'verify/', choose(await paper(22)), 'origin unproven'],
  ['Verify 10,000 entries', 'verify/', choose(await paper(10_000)), 'origin unproven'],
  ['Verify 100,000 entries', 'verify/', choose(await paper(100_000)), 'origin unproven'],
  ['Rehearse 1,000 transcripts', 'rehearse/', choose(transcripts(1000)), 'of 3,000 calls'],
  ['Rehearse 10,000 transcripts', 'rehearse/', choose(transcripts(10_000)), 'of 30,000 calls'],
  ['Verify everything', 'evidence/', click('Verify everything'), 'claims hold in your browser'],
];

async function opened(path) {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.port}/${path}`);
  await page.locator('astro-island[ssr]').waitFor({ state: 'detached' });
  return page;
}

/** Polled at each frame, since a locator's own retries are too far apart to time anything. */
function shown(page, text) {
  const seen = (source) => new RegExp(source, 'i').test(document.querySelector('main').textContent);
  return page.waitForFunction(seen, text.source ?? text, { timeout: 120_000 });
}

async function scrollFrames(list) {
  const gaps = [];
  for (let before = await new Promise(requestAnimationFrame); gaps.length < 200; list.scrollTop += 900) {
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    before = now;
  }
  return gaps.sort((a, b) => a - b);
}

try {
  console.log('\nPages, in Chromium');
  for (const [name, path, act, result] of ACTIONS) {
    const times = [];
    while (times.length < 3) {
      const page = await opened(path);
      const start = performance.now();
      await act(page);
      await shown(page, result);
      times.push(performance.now() - start);
      await page.close();
    }
    console.log(`  ${name}: ${(median(times) / 1000).toFixed(2)} s`);
  }
  const page = await opened('verify/');
  await choose(join(folder, '100000.json'))(page);
  const gaps = await page.getByRole('listbox', { name: 'Steps' }).evaluate(scrollFrames);
  console.log(
    `  Scrolling 100,000 entries: ${gaps[100].toFixed(0)} ms a frame, ${gaps[190].toFixed(0)} ms at the 95th percentile`,
  );
} finally {
  await browser.close();
  await server.stop();
  rmSync(folder, { recursive: true });
}
