import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadPolicy } from '../../engine/guard/policy.ts';
import { readDocument } from '../../engine/input/document.ts';
import { rehearse } from '../../engine/rehearsal/rehearse.ts';
import { loadScenario } from '../../engine/rehearsal/scenario.ts';
import { shelf } from '../support/engine.js';

const pages = readdirSync('content/docs').map((name) => [name, readFileSync(`content/docs/${name}`, 'utf8')]);

function examples(kind) {
  const block = new RegExp(`^\`\`\`yaml\\n(safestate: ${kind}/v1\\n[^\`]*)`, 'gm');
  return pages.flatMap(([name, page]) => Array.from(page.matchAll(block), ([, text]) => ({ name, text })));
}

test.each(examples('policy'))('the policy in $name loads', async (source) => {
  expect((await readDocument(source, loadPolicy)).actions.size).toBeGreaterThan(0);
});

test.each(examples('scenario'))('the scenario in $name goes as it says', async (source) => {
  const scenario = await readDocument(source, (value) => loadScenario(value, shelf));
  expect((await rehearse(scenario, shelf)).unmet).toEqual([]);
});
