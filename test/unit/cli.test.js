import { existsSync, linkSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli, scratchFolder } from '../support/engine.js';

const SCENARIO = `safestate: scenario/v1
title: Café
policy: policy.yaml
steps:
  - { do: open, tx: t, action: look }
  - { do: advance, tx: t, to: execution_stage, expect: ok }
`;
const POLICY = 'safestate: policy/v1\nname: p\nactions:\n  look: { effect: read }\n';

function folderWith(files) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries({ 'run.yaml': SCENARIO, 'policy.yaml': POLICY, ...files }))
    writeFileSync(join(cwd, name), text);
  return { path: (name) => join(cwd, name), run: (line) => cli(line.split(' '), { cwd }), cwd };
}

test('keygen, rehearse, import, verify and report, as the manual has them', () => {
  const { run, path } = folderWith({ 'rows.csv': 'tx,result\nt,success\nother,success\n' });
  expect(run('keygen --out key').status).toBe(0);
  expect(statSync(path('key')).mode & 0o777).toBe(0o600);
  expect(JSON.parse(run('rehearse run.yaml --out a.json --key key --json').stdout).decisions).toHaveLength(2);
  expect(run('verify a.json --trust key.pub')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('a key that you trust'),
  });
  expect(run('import a.json rows.csv --out b.json')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('row 3 (other)'),
  });
  expect([run('verify b.json').status, run('verify b.json --trust key.pub').status]).toEqual([0, 1]);
  expect(run('report b.json --tx t').stdout).toContain('Outcome: success.');
  expect(JSON.parse(run('report b.json --json').stdout).refusal_accuracy.rate).toBeNull();
});

test('an expectation that fails exits 1 and is named', () => {
  const { run } = folderWith({ 'run.yaml': SCENARIO.replace('expect: ok', 'expect: killed') });
  expect(run('rehearse run.yaml')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Step 2 expected killed, and got ok.'),
  });
});

test('a file saved on Windows gives the same workpaper', () => {
  const { run, path } = folderWith({ 'windows.yaml': `\uFEFF\r\n${SCENARIO.replaceAll('\n', '\r\n\r\n')}` });
  run('rehearse run.yaml --out a.json');
  run('rehearse windows.yaml --out b.json');
  expect(readFileSync(path('b.json'), 'utf8')).toBe(readFileSync(path('a.json'), 'utf8'));
});

test('what is read at the limits can be verified: the deepest arguments, and an anchor that many tools share', () => {
  const tools = Array.from({ length: 300 }, (_, n) => `  tool${n}: *read\n`).join('');
  const { run } = folderWith({
    'policy.yaml': POLICY.replace('look:', 'look: &read') + tools,
    'run.yaml': SCENARIO.replace('action: look', `action: look, args: { a: ${'['.repeat(96)}1${']'.repeat(96)} }`),
  });
  expect([run('rehearse run.yaml --out a.json').stderr, run('verify a.json').status]).toEqual(['', 0]);
});

test('terminal escapes in a file stay text, in reports, JSON and errors', () => {
  const hostile = '"\\e[2J\\x9b\\u202e"';
  const { run } = folderWith({
    'run.yaml': SCENARIO.replaceAll('tx: t', `tx: ${hostile}`),
    'bad.yaml': `${SCENARIO}${hostile}: 1`,
  });
  for (const { stdout, stderr } of ['rehearse run.yaml', 'rehearse run.yaml --json', 'rehearse bad.yaml'].map(run)) {
    expect(stdout + stderr).toContain('\\u001b[2J\\u009b\\u202e');
  }
});

test('no output goes over an input, under any name, and a failure leaves nothing behind', () => {
  const { run, path, cwd } = folderWith();
  linkSync(path('policy.yaml'), path('alias'));
  for (const out of ['run.yaml', './policy.yaml', 'alias'])
    expect(run(`rehearse run.yaml --out ${out}`).stderr).toMatch(/is an input/);
  expect(run('rehearse run.yaml --out a.json --key policy.yaml').status).toBe(2);
  expect([readFileSync(path('policy.yaml'), 'utf8'), existsSync(path('a.json')), readdirSync(cwd).length]).toEqual([
    POLICY,
    false,
    3,
  ]);
});

describe('unusable input names the file, the place and the cause', () => {
  test.each([
    [
      { 'policy.yaml': POLICY.replace('effect', 'efect') },
      'rehearse run.yaml',
      /policy.yaml:4:11: actions.look.efect: unknown key; did you mean "effect"/,
    ],
    [
      { 'run.yaml': SCENARIO.replace('do: open', 'do: start') },
      'rehearse run.yaml',
      /run.yaml:5:7: steps\[0\].do: must be one of/,
    ],
    [
      { 'run.yaml': SCENARIO.replace('policy.yaml', 'payment') },
      'rehearse run.yaml',
      /run.yaml:3:1: policy: .*did you mean "payments"/,
    ],
    [
      { 'run.yaml': `${SCENARIO}  - { do: judge, tx: t, confidence: 1, source: recorded }` },
      'rehearse run.yaml',
      /source: must be "authored" or "reader"/,
    ],
    [{ 'run.yaml': `${SCENARIO}title: again` }, 'rehearse run.yaml', /run.yaml:7:1: is not valid YAML/],
    [{ 'run.yaml': `${SCENARIO}x: &x [*x]` }, 'rehearse run.yaml', /aliases expand without end/],
    [
      {
        'run.yaml': Array.from({ length: 40 }, (_, n) => `k${n}: &k${n} [${n ? `*k${n - 1}, *k${n - 1}` : 0}]`).join(
          '\n',
        ),
      },
      'rehearse run.yaml',
      /aliases expand/,
    ],
    [{ 'run.yaml': `${SCENARIO}x: ${'['.repeat(1e5)}` }, 'rehearse run.yaml', /YAML/],
    [{ 'run.json': '{\n  "safestate": "scenario/v1",\n}' }, 'rehearse run.json', /run.json:3:1: is not valid JSON/],
    [{ 'run.json': '{"safestate":"scenario/v1","at":1e999}' }, 'rehearse run.json', /at: is not a finite number/],
    [{ 'run.json': '{"safestate":"scenario/v2"}' }, 'rehearse run.json', /reads scenario\/v1 only/],
    [{ 'run.yaml': Buffer.from(SCENARIO, 'latin1') }, 'rehearse run.yaml', /not UTF-8/],
    [{}, 'rehearse policy.yaml', /this is a policy, not a scenario; .*--policy/],
    [{}, 'verify run.yaml', /this is a scenario, not a workpaper; give it to "safestate rehearse"/],
    [{ 'a.jsonl': '{"messages":[]}\n{"messages":[]}' }, 'verify a.jsonl', /a transcript in JSON Lines/],
    [{}, 'verify .', /it is a folder/],
    [{}, 'verify', /WORKPAPER is missing/],
    [{}, 'verfy x', /did you mean "verify"/],
    [{}, 'rehearse run.yaml --jsno', /Unknown option '--jsno'/],
  ])('case %#', (files, line, cause) => {
    expect(folderWith(files).run(line)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
  });
});

test('every command has help', () => {
  const commands = [...cli(['--help']).stdout.matchAll(/^ {2}([\w-]+)/gm)].map(([, name]) => name);
  expect(commands).toContain('verify');
  for (const name of commands) expect(cli([name, '--help']).stdout).toContain(`Usage: safestate ${name}`);
});
