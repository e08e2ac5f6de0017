import { minute } from '../clock.js';
import { runScript } from '../sandbox/index.js';
import { GiB, MiB } from '../sizes.js';
import { PdfError } from './errors.js';
import { inputName, outputName, type PdfSource, runOnPdf } from './run-on-pdf.js';

const maxSourceBytes = 100 * MiB;
const limits = { milliseconds: minute, memoryBytes: 1.5 * GiB, outputBytes: 2 * maxSourceBytes };
const script = new URL('./sanitize-child.js', import.meta.url);
const mostRunning = 2;
const mostWaiting = 32;

let running = 0;
const waiting: (() => void)[] = [];

/** A copy without scripts, launch actions or attachments. Throws `PdfError` rather than give anything less. */
export async function sanitizePdf(dataDir: string, source: PdfSource): Promise<Buffer> {
  if (source.size > maxSourceBytes)
    throw new PdfError('too_large', `The PDF is larger than ${maxSourceBytes / MiB} MiB`);
  if (waiting.length >= mostWaiting) throw new PdfError('busy', 'Too many PDFs are waiting');
  if (running < mostRunning) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await runOnPdf(dataDir, source, (folder) => runScript(script, [inputName, outputName], { folder, limits }));
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}
