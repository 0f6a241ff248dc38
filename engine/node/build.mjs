// Builds the CLI into engine/dist. Plain JavaScript, because it also runs on Node 20.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('engine/dist', { recursive: true, force: true });

// Its libraries are bundled in and each command is a chunk of its own, so a command loads only what it uses.
await build({
  entryPoints: ['engine/node/safestate.ts'],
  outdir: 'engine/dist/cli',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // The sandbox finds its wasm file beside its own module.
  external: ['@jitl/quickjs-ng-wasmfile-release-sync'],
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  logLevel: 'warning',
});
