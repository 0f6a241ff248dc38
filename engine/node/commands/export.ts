import { exportJournal } from '../../middleware/journal/export.ts';
import { defineCommand } from '../command.ts';
import { withJournal } from '../journal-commands.ts';
import { printLines } from '../terminal.ts';
import { saveWorkpaper, WORKPAPER_OPTIONS } from '../workpaper-files.ts';

export default defineCommand({
  operands: ['JOURNAL'],
  options: { ...WORKPAPER_OPTIONS, out: { ...WORKPAPER_OPTIONS.out, required: true } },
  notes: [
    'The journal holds real values and stays private. The workpaper hides secrets. The guard may keep running.',
    '',
    'Example: safestate export agent.journal --out agent.workpaper.json --key team.key',
  ],
  async run([journal], options) {
    await withJournal(journal, (store) => saveWorkpaper(options, (key) => exportJournal(store, key)));
    printLines([`Workpaper: ${options.out}`]);
    return 0;
  },
});
