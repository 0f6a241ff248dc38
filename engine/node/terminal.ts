import { visible } from '../input/wording.ts';

const WIDEST_COLUMN = 60;

/** Every line goes through `visible`, so text from a user's file cannot drive the terminal. */
export function printLines(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${lines.map(visible).join('\n')}\n`);
}

/** JSON.stringify leaves C1 controls and direction overrides as they are; `visible` escapes them as JSON does. */
export function printJson(value: unknown): void {
  printLines([JSON.stringify(value)]);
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
