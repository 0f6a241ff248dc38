import { visible } from '../input/wording.ts';

const WIDEST_COLUMN = 60;
/** The whole of a long report would not fit in one string. */
const BATCH_CHARACTERS = 1 << 16;

/** Every line goes through `visible`, so text from a user's file cannot drive the terminal. */
export function printLines(lines: Iterable<string>, stream: NodeJS.WriteStream = process.stdout): void {
  let batch = '';
  for (const line of lines) {
    batch += `${visible(line)}\n`;
    if (batch.length < BATCH_CHARACTERS) continue;
    stream.write(batch);
    batch = '';
  }
  stream.write(batch);
}

/** JSON.stringify leaves C1 controls and direction overrides as they are; `visible` escapes them as JSON does. */
export function printJson(value: unknown): void {
  printLines([JSON.stringify(value)]);
}

/** Prints `{ [name]: items, ...rest }` with one item to a line, however many there are. */
export function printJsonList(name: string, items: readonly unknown[], rest: object = {}): void {
  function* lines(): Generator<string> {
    yield `{${JSON.stringify(name)}:[`;
    for (const [i, item] of items.entries()) yield JSON.stringify(item) + (i + 1 < items.length ? ',' : '');
    yield `]${JSON.stringify(rest)
      .replace(/^\{(?=")/, ',')
      .replace(/^\{/, '')}`;
  }
  printLines(lines());
}

/** Rows as aligned columns. The last column is left ragged. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, Math.min(cell.length, WIDEST_COLUMN));
  }
  return rows.map((row) =>
    row
      .map((cell, i) => cell.padEnd(widths[i] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
