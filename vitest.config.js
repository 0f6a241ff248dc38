import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/{unit,property}/**/*.test.js'], testTimeout: 120_000 },
});
