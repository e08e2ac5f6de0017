// Turns any CSV into a clean one, or into a sheet for LibreOffice.
import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { ConversionError } from '../conversion-error.js';
import { handleRequest } from './child.js';
import { flatSheet } from './flat-sheet.js';
import { parseCsv } from './parse-csv.js';
import { readText } from './read-text.js';

const maxRows = 1_048_576;
const maxColumns = 16_384;
const maxCellLength = 32_767;

await handleRequest(async (spec) => {
  const { output, outputFormat, options } = spec;
  const rows = parseCsv(await readText(spec), options.delimiter);
  if (outputFormat === 'csv') {
    const { stringify } = await import('csv-stringify/sync');
    return writeFile(output, stringify(rows, { quoted_match: /\r/ }));
  }
  // LibreOffice would drop the rest without a word.
  const isTooWide = (row: string[]) => row.length > maxColumns || row.some((cell) => cell.length > maxCellLength);
  if (rows.length > maxRows || rows.some(isTooWide)) {
    const most = `${maxRows} rows, ${maxColumns} columns and ${maxCellLength} characters in a cell`;
    throw new ConversionError('input_limit', `A spreadsheet holds at most ${most}`);
  }
  await pipeline(flatSheet(rows), createWriteStream(output));
});
