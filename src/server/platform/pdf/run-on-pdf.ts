import { writeFile } from 'node:fs/promises';
import { type JobFolder, LimitExceeded, type RunResult, withJobFolder } from '../sandbox/index.js';
import { PdfError } from './errors.js';

export interface PdfSource {
  size: number;
  /** Called once the work has its turn. */
  open(): AsyncIterable<Buffer>;
}

export const inputName = 'input.pdf';
export const outputName = 'output';

/** Lays the PDF out for a child process, and resolves with what that wrote. */
export function runOnPdf(
  dataDir: string,
  source: PdfSource,
  run: (folder: JobFolder) => Promise<RunResult>,
  written = outputName,
): Promise<Buffer> {
  return withJobFolder(dataDir, async (folder) => {
    await writeFile(folder.file(inputName), source.open());
    const { exitCode, stderr } = await run(folder).catch((error) => {
      throw error instanceof LimitExceeded ? new PdfError('too_large', error.message) : error;
    });
    const output = exitCode === 0 ? await folder.readOutput(written) : undefined;
    if (!output) throw new PdfError('unreadable', 'The PDF is damaged or needs a password', { cause: stderr });
    return output;
  });
}
