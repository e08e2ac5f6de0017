import { minute } from '../clock.js';
import { findProgram, runProgram } from '../sandbox/index.js';
import { GiB, MiB } from '../sizes.js';
import { inputName, outputName, type PdfSource, runOnPdf } from './run-on-pdf.js';

export const maxTextSourceBytes = 256 * MiB;
const mostPages = 500;
const limits = { milliseconds: minute, memoryBytes: GiB, outputBytes: 32 * MiB };

export const canExtractText = (): boolean => findProgram('pdftotext') !== undefined;

/** The first `maxLength` characters, with every run of white space as one space. */
export async function extractText(
  dataDir: string,
  source: PdfSource,
  maxLength: number,
  signal: AbortSignal,
): Promise<string> {
  const args = ['-q', '-enc', 'UTF-8', '-l', String(mostPages), inputName, outputName];
  const output = await runOnPdf(dataDir, source, (folder) => runProgram('pdftotext', args, { folder, limits, signal }));
  const text = output.toString('utf8', 0, maxLength * 4).replace(/[\s\p{Cc}]+/gu, ' ');
  return text.trim().slice(0, maxLength);
}
