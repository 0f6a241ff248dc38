import { mistake } from '../../input/error.ts';
import type { Source } from '../../input/source.ts';
import { describeImport, describeUnmatched, type ImportResult } from '../../rehearsal/outcomes/import.ts';
import { readRows } from '../../rehearsal/outcomes/rows.ts';
import { extendWorkpaper } from '../../verifier/extend.ts';
import { readWorkpaper } from '../../verifier/verify.ts';
import { defineCommand } from '../command.ts';
import { readSource } from '../files.ts';
import { isJournalFile, withOperator } from '../journal-commands.ts';
import { printJson, printLines } from '../terminal.ts';
import { saveWorkpaper, WORKPAPER_OPTIONS } from '../workpaper-files.ts';

export default defineCommand({
  operands: ['FILE', 'ROWS'],
  options: { ...WORKPAPER_OPTIONS, json: { help: 'Print { "recorded", "known", "unmatched" }' } },
  notes: [
    'ROWS is CSV or JSON Lines with "tx", and "result" (success, failure, returned, unknown) or "label" (right, wrong).',
    "FILE is a workpaper, of which --out gets a longer copy, or a live guard's journal, which is added to in place.",
    'Exits 0 if every row matched, 1 if not, and 2 for unusable input.',
    '',
    'Example: safestate import monday.workpaper.json returns.csv --out tuesday.workpaper.json',
  ],
  async run([file, rowsFile], options) {
    const live = isJournalFile(file);
    const { recorded, known, unmatched } = await (live ? intoJournal : intoWorkpaper)(
      file,
      readSource(rowsFile),
      options,
    );
    const kept = live ? `Journal: ${file}` : options.out && `Workpaper: ${options.out}`;
    if (options.json) printJson({ recorded, known, unmatched });
    else {
      printLines([
        ...unmatched.map(describeUnmatched),
        describeImport({ recorded, known, unmatched }),
        kept ?? 'Nothing was written: give --out to keep the result.',
      ]);
    }
    return unmatched.length === 0 ? 0 : 1;
  },
});

type Output = Parameters<typeof saveWorkpaper>[0];

async function intoWorkpaper(file: string, rowsFile: Source, output: Output): Promise<ImportResult> {
  const rows = readRows(rowsFile);
  const extended = await extendWorkpaper(await readWorkpaper(readSource(file)), rows);
  await saveWorkpaper(output, extended.seal);
  return extended;
}

function intoJournal(file: string, rowsFile: Source, { out, key }: Output): Promise<ImportResult> {
  if (out ?? key) throw mistake([], 'a journal is added to in place; write its workpaper with "safestate export"');
  return withOperator(file, (operator) => operator.importOutcomes(rowsFile));
}
