import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const COMMANDS = { chromium: ['chromium', 'chromium-browser', 'google-chrome'], firefox: ['firefox-esr', 'firefox'] };

/** The path of an installed browser: from CHROMIUM_PATH or FIREFOX_PATH, else from the PATH. */
export function findBrowser(name) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = COMMANDS[name].flatMap((command) => folders.map((folder) => join(folder, command)));
  return process.env[`${name.toUpperCase()}_PATH`] ?? onPath.find(existsSync);
}
