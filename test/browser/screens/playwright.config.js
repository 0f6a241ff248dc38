import tests from '../../../playwright.config.js';

export default {
  ...tests,
  testDir: '.',
  testMatch: 'record.js',
  outputDir: '../../../test-results',
  timeout: 600_000,
  webServer: { ...tests.webServer, cwd: '../../..' },
};
