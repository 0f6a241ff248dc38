import { describeImport, describeUnmatched } from '../../rehearsal/outcomes/import.ts';
import { readRows } from '../../rehearsal/outcomes/rows.ts';
import { extendWorkpaper } from '../../verifier/extend.ts';
import { readWorkpaper } from '../../verifier/verify.ts';
import { defineCommand } from '../command.ts';
import { readSource } from '../files.ts';
import { printJson, printLines } from '../terminal.ts';
import { saveWorkpaper, WORKPAPER_OPTIONS } from '../workpaper-files.ts';

export default defineCommand({
  operands: ['WORKPAPER', 'ROWS'],
  options: { ...WORKPAPER_OPTIONS, json: { help: 'Print { "recorded", "known", "unmatched" }' } },
  notes: [
    'ROWS is CSV or JSON Lines with "tx", and "result" (success, failure, returned, unknown) or "label" (right, wrong).',
    'Without --out nothing is written. Exits 0 if every row matched, 1 if not, and 2 for unusable input.',
    '',
    'Example: safestate import monday.workpaper.json returns.csv --out tuesday.workpaper.json',
  ],
  async run([file, rowsFile], options) {
    const rows = readRows(readSource(rowsFile));
    const { recorded, known, unmatched, seal } = await extendWorkpaper(await readWorkpaper(readSource(file)), rows);
    await saveWorkpaper(options, seal);
    if (options.json) printJson({ recorded, known, unmatched });
    else {
      printLines([
        ...unmatched.map(describeUnmatched),
        describeImport({ recorded, known, unmatched }),
        options.out ? `Workpaper: ${options.out}` : 'Nothing was written: give --out to keep the result.',
      ]);
    }
    return unmatched.length === 0 ? 0 : 1;
  },
});
