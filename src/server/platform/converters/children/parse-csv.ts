import { parse } from 'csv-parse/sync';
import { errorMessage } from '../../errors.js';
import { unreadable } from '../conversion-error.js';

const lenient = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] };

/** How well a separator explains the first rows: by rows of one width, then by that width. */
function fitOf(text: string, delimiter: string): number {
  try {
    const rows: string[][] = parse(text, { ...lenient, delimiter, to: 50, skip_empty_lines: true });
    const counts = new Map<number, number>();
    for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
    return Math.max(0, ...[...counts].map(([width, count]) => count + 1 - 1 / width));
  } catch {
    return 0;
  }
}

function sniffSeparator(text: string): string {
  const sample = text.slice(0, 1_000_000);
  // In a tie the comma loses, since it also stands inside numbers and names.
  const fits = ['\t', ';', ','].map((separator) => ({ separator, fit: fitOf(sample, separator) }));
  // Decimal commas make rows look wider than they are, so width counts only if some comma is of another kind.
  const score = /(?<!\d),|,(?!\d)/.test(sample) ? (fit: number) => fit : Math.floor;
  const best = fits.reduce((a, b) => (score(b.fit) > score(a.fit) ? b : a));
  const [firstLine = ''] = sample.split(/[\r\n]/, 1);
  // One column in which a stray semicolon stands is still one column.
  const isAccident = !firstLine.includes(best.separator) && best.fit < 3;
  return best.fit === 0 || isAccident ? ',' : best.separator;
}

/** Cells as typed, whether commas, semicolons or tabs part them. Excel's `sep=` line is obeyed. */
export function parseCsv(text: string): string[][] {
  const hint = /^sep=(.)\r?\n/i.exec(text);
  const body = text.slice(hint?.[0].length ?? 0);
  try {
    return parse(body, { ...lenient, delimiter: hint?.[1] ?? sniffSeparator(body) });
  } catch (error) {
    throw unreadable('csv', errorMessage(error));
  }
}
