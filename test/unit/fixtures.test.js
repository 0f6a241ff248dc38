// Files as users have stored them. They are never regenerated: every later version must open them as they are.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli } from '../support/engine.js';

const fixtures = (ending) => readdirSync('test/fixtures').filter((name) => name.endsWith(ending));

test.each(fixtures('.workpaper.json'))('%s verifies', (name) => {
  const { stdout } = cli(['verify', `test/fixtures/${name}`, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ intact: true, reproduced: true, findings: [] });
});

test.each(fixtures('.scenario.json'))('%s goes as it declares', (name) => {
  expect(JSON.parse(cli(['rehearse', `test/fixtures/${name}`, '--json']).stdout).unmet).toEqual([]);
});
