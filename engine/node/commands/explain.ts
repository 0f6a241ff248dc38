import { plainEnglish } from '../../rehearsal/plain-english.ts';
import { defineCommand } from '../command.ts';
import { readPolicy } from '../shelf.ts';
import { printLines } from '../terminal.ts';

export default defineCommand({
  operands: ['POLICY'],
  options: {},
  notes: ['POLICY is a file or a bundled name.', '', 'Example: safestate explain banking'],
  async run([reference]) {
    const { name, description, freeReads, actions } = plainEnglish(await readPolicy(reference));
    printLines([
      description ? `${name}: ${description.trim()}` : name,
      '',
      ...actions.flatMap((action) => [
        `${action.name} ${action.effect}.`,
        ...action.sentences.map((sentence) => `  ${sentence}`),
        '',
      ]),
      ...(freeReads.length > 0 ? [`These only read, and run freely: ${freeReads.join(', ')}.`] : []),
      'Any other tool is refused.',
    ]);
    return 0;
  },
});
