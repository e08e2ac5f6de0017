import { writeFile } from 'node:fs/promises';
import { second } from '../clock.js';
import { type JobFolder, runProgram } from '../sandbox/index.js';
import { GiB, MiB } from '../sizes.js';
import { PdfError } from './errors.js';
import { inputName, outputName, type PdfSource, runOnPdf } from './run-on-pdf.js';

export const maxPagedPdfBytes = 256 * MiB;
/** A page is drawn once, at this length of its longer side, and smaller pictures are made from that. */
const pageSide = 2560;
const limits = { milliseconds: 30 * second, memoryBytes: GiB, outputBytes: 64 * MiB };

/** One page, counted from 1, as a PNG of what a viewer shows. */
export function renderPage(dataDir: string, source: PdfSource, page: number, signal?: AbortSignal): Promise<Buffer> {
  const only = ['-f', String(page), '-l', String(page), '-singlefile'];
  const args = [...only, '-cropbox', '-scale-to', String(pageSide), '-png', inputName, outputName];
  const draw = async (folder: JobFolder) => {
    const result = await runProgram('pdftoppm', args, { folder, limits, signal });
    const last = /Wrong page range.*last page \((\d+)\)/.exec(result.stderr)?.[1];
    if (last) throw new PdfError('unreadable', `The PDF has no page ${page}: its last is ${last}`);
    return result;
  };
  return runOnPdf(dataDir, source, draw, `${outputName}.png`);
}

export async function countPages(dataDir: string, source: PdfSource, signal: AbortSignal): Promise<number> {
  const report = await runOnPdf(dataDir, source, async (folder) => {
    const result = await runProgram('pdfinfo', [inputName], { folder, limits, signal });
    await writeFile(folder.file(outputName), result.stdout, { flag: 'wx' });
    return result;
  });
  // The title and the author come first, and may hold any text.
  return Number([...String(report).matchAll(/^Pages: +(\d+)$/gm)].at(-1)?.[1]);
}
