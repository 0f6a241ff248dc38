// npm run bench [-- NAME...]: runs each NAME.bench.js in a process of its own, so that none warms or clutters another.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';

const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.js$/.exec(file)?.[1] ?? []);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
if (chosen.some((name) => !all.includes(name))) {
  console.error(`Usage: npm run bench [-- NAME...], where NAME is one of ${all.join(', ')}`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of chosen) {
  const file = join(import.meta.dirname, `${name}.bench.js`);
  if (spawnSync(process.execPath, ['--expose-gc', file], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
