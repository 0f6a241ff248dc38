const numbers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 20 });

/** The same on the server and in every reader's browser. */
export function formatNumber(value: number): string {
  return numbers.format(value);
}
