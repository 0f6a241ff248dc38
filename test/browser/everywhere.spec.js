// Every published workpaper and every fixture verifies in each engine, far from the locale and time zone that wrote it.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import puppeteer from 'puppeteer-core';
import { findBrowser } from '../../.ci/browsers.mjs';
import { BASE, ORIGIN, OUT } from './support/site.js';
import { expect, open, test } from './support/test.js';

const ABROAD = { TZ: 'Pacific/Chatham', LANG: 'tr_TR.UTF-8', LC_ALL: 'tr_TR.UTF-8' };
const CLI = JSON.parse(readFileSync('package.json', 'utf8')).bin.safestate;

function workpapers() {
  const within = (folder, ending) =>
    readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? resolve(folder, name) : []));
  return [...within(`${OUT}/workpapers`, '.json'), ...within('test/fixtures', '.workpaper.json')];
}

const allVerified = () => `All ${workpapers().length} files are intact and reproduced`;

// npm runs on the machine's own Node, which may be older than the one that the set-up fetched for the tools.
for (const node of new Set([process.execPath, process.env.npm_node_execpath ?? process.execPath])) {
  const version = spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout.trim();
  test(`Node ${version}${node === process.execPath ? '' : ", the machine's own"}`, () => {
    const fails = (file) => spawnSync(node, [CLI, 'verify', file], { env: { ...process.env, ...ABROAD } }).status !== 0;
    expect(workpapers().filter(fails)).toEqual([]);
  });
}

test.describe('Chromium', () => {
  test.use({ locale: 'tr-TR', timezoneId: ABROAD.TZ });

  test('verifies them all', async ({ page }) => {
    await open(page, 'verify/');
    await page.locator('input[type=file]').first().setInputFiles(workpapers());
    await expect(page.locator('[data-verdict] h2')).toHaveText(allVerified(), { timeout: 90_000 });
  });
});

test('Firefox verifies them all', async () => {
  const executablePath = findBrowser('firefox');
  test.skip(!executablePath, 'Firefox is not installed: put it on the PATH, or name it in FIREFOX_PATH');
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    env: { ...process.env, ...ABROAD },
    extraPrefsFirefox: { 'intl.accept_languages': 'tr-TR' },
  });
  try {
    const page = await browser.newPage();
    await page.goto(`${ORIGIN}${BASE}verify/`);
    expect(await page.evaluate(() => Intl.DateTimeFormat().resolvedOptions().timeZone)).toBe(ABROAD.TZ);
    await (await page.waitForSelector('astro-island:not([ssr]) input[type=file]')).uploadFile(...workpapers());
    const verdict = await page.waitForSelector('[data-verdict] h2', { timeout: 90_000 });
    expect(await verdict.evaluate((heading) => heading.textContent)).toBe(allVerified());
  } finally {
    await browser.close();
  }
});
