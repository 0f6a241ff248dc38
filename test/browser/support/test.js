import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { ORIGIN } from './site.js';

export { expect };

/** Every test also fails on an uncaught error, a breach of the content security policy or a request to another host. */
export const test = base.extend({
  page: async ({ page, context }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    context.on('request', (request) => {
      if (new URL(request.url()).origin !== ORIGIN) faults.push(`request to ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Opens a path such as "runs/", with no leading slash, and waits until its islands respond. */
export async function open(page, path) {
  await page.goto(`./${path}`);
  await expect(page.locator('astro-island[ssr]:not([client=visible])')).toHaveCount(0);
}

/** Call it in any state that a test has brought a page to. */
export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(' | ')}`)).toEqual([]);
}

export async function expectFitsPhone(page) {
  await page.setViewportSize({ width: 375, height: 720 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
}
