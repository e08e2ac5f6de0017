import { parse } from 'csv-parse/sync';
import { errorMessage } from '../../errors.js';
import { unreadable } from '../conversion-error.js';

const lenient = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] };

/** Text never holds it. */
const noSeparator = '\0';

/** How well a separator explains the first rows: by rows of one width, then by that width. */
function fitOf(text: string, delimiter: string): number {
  try {
    const rows: string[][] = parse(text, {
      ...lenient,
      delimiter,
      ltrim: isSpaced(text, delimiter),
      to: 50,
      skip_empty_lines: true,
    });
    const counts = new Map<number, number>();
    for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
    return Math.max(0, ...[...counts].map(([width, count]) => count + 1 - 1 / width));
  } catch {
    return 0;
  }
}

function sniffSeparator(sample: string): string {
  // In a tie the comma loses, since it also stands inside numbers and names.
  const fits = ['\t', ';', ',', '|'].map((separator) => ({ separator, fit: fitOf(sample, separator) }));
  // Decimal commas make rows look wider than they are, so width counts only if some comma is of another kind.
  const score = /(?<!\d),|,(?!\d)/.test(sample) ? (fit: number) => fit : Math.floor;
  const best = fits.reduce((a, b) => (score(b.fit) > score(a.fit) ? b : a));
  const [firstLine = '', ...lines] = sample.trimStart().split(/[\r\n]+/, 50);
  if (best.fit > 0 && firstLine.includes(best.separator)) return best.separator;
  // Under a heading of one cell, these are amounts or names such as "Doe, Jane", and no rows of a table.
  const isOneCell = (line: string) => /^\D{0,4}\d[\d. ]*,\d+\D{0,4}$/.test(line) || !/,(?! )|,.*,|"/.test(line);
  if (best.separator === ',' || best.fit < 3)
    return lines.every(isOneCell) && !firstLine.includes(',') ? noSeparator : ',';
  return best.separator;
}

/** Whether a space follows the separators, as in `a, "b, c"`. It is then no part of the cells. */
function isSpaced(sample: string, delimiter: string): boolean {
  const cells = sample
    .replace(/"[^"]*"/g, '""')
    .split(/[\r\n]+/, 50)
    .flatMap((line) => line.split(delimiter).slice(1))
    .filter(Boolean);
  if (delimiter === '\t' || cells.length === 0) return false;
  return cells.some((cell) => /^ +""$/.test(cell)) || cells.every((cell) => cell.startsWith(' '));
}

/** Cells as typed, whether commas, semicolons, tabs or bars part them. Excel's `sep=` line is obeyed. */
export function parseCsv(text: string, named?: string): string[][] {
  const hint = /^"?sep=(.)"?\r?\n/i.exec(text);
  const body = text.slice(hint?.[0].length ?? 0);
  const sample = body.slice(0, 1_000_000);
  const delimiter = named ?? hint?.[1] ?? sniffSeparator(sample);
  try {
    return parse(body, { ...lenient, delimiter, ltrim: isSpaced(sample, delimiter) });
  } catch (error) {
    throw unreadable('csv', errorMessage(error));
  }
}
