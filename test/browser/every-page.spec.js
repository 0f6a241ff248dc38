import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BASE, ORIGIN, OUT } from './support/site.js';
import { expect, expectAccessible, expectFitsPhone, open, test } from './support/test.js';

const paths = readdirSync(OUT, { recursive: true })
  .filter((file) => file.endsWith('.html'))
  .map((file) => file.replaceAll('\\', '/').replace(/index\.html$/, ''));

function isAlive(link) {
  const { pathname, hash } = new URL(link);
  const file = join(OUT, decodeURIComponent(pathname.slice(BASE.length)), pathname.endsWith('/') ? 'index.html' : '');
  if (!pathname.startsWith(BASE) || !existsSync(file)) return false;
  // A fragment with "=" is a page's own state, such as a step, and not an anchor.
  return (
    !hash || hash.includes('=') || readFileSync(file, 'utf8').includes(`id="${decodeURIComponent(hash.slice(1))}"`)
  );
}

for (const path of paths) {
  test(`/${path} is for everyone`, async ({ page }) => {
    await open(page, path);
    await expect(page).toHaveTitle(/SafeState/);
    await expect(page.locator('meta[name=description]')).toHaveAttribute('content', /\w/);
    const policy = await page.locator('meta[http-equiv=content-security-policy]').getAttribute('content');
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/'unsafe-(inline|eval)'/);

    await expectAccessible(page);
    await page.emulateMedia({ colorScheme: 'dark' });
    await expectFitsPhone(page);
    await expectAccessible(page);
  });
}

test('no page has a dead link', async ({ page }) => {
  const foundOn = new Map();
  for (const path of paths) {
    await open(page, path);
    const links = await page.$$eval('a[href], link[href], [src]', (all) => all.map(({ href, src }) => href ?? src));
    for (const link of links) if (link.startsWith(ORIGIN)) foundOn.set(link, path);
  }
  expect(foundOn.size).toBeGreaterThan(paths.length);
  expect([...foundOn].filter(([link]) => !isAlive(link)).map(([link, path]) => `/${path}: ${link}`)).toEqual([]);
});

test('every file of the manual is a page, and is listed', async ({ page }) => {
  await open(page, 'manual/');
  const listed = await page.$$eval('main a', (all) => all.map(({ pathname }) => `${pathname.split('/').at(-2)}.md`));
  expect(listed.sort()).toEqual(
    readdirSync('content/docs')
      .filter((file) => file.endsWith('.md'))
      .sort(),
  );
});

test('an unknown address gets the 404 page', async ({ page }) => {
  const response = await page.goto('./no/such/page/');
  expect(response.status()).toBe(404);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('No such page');
});
