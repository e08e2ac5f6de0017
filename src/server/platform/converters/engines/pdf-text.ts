import { runProgram } from '../../sandbox/index.js';
import { ConversionError, encrypted, unreadable } from '../conversion-error.js';
import { listNames } from '../wording.js';
import type { Task } from './engine.js';

/** Poppler finds the columns of a page and reads each in turn, where calibre reads across them. */
export async function pdfToText(task: Task): Promise<void> {
  const { exitCode, stderr } = await runProgram('pdftotext', ['-enc', 'UTF-8', task.input, task.output], task.run);
  if (/Incorrect password|Copying of text/.test(stderr)) throw encrypted();
  if (exitCode !== 0) throw Object.assign(unreadable('pdf'), { cause: stderr });
  const output = await task.run.folder.openOutput(task.output);
  const blank: string[] = [];
  let pages = 0;
  let hasText = false;
  // A form feed ends each page.
  for await (const chunk of output?.createReadStream({ encoding: 'utf8' }) ?? []) {
    for (const [at, part] of (chunk as string).split('\f').entries()) {
      if (at > 0) {
        pages++;
        if (!hasText) blank.push(String(pages));
        hasText = false;
      }
      hasText ||= /\S/.test(part);
    }
  }
  if (blank.length === pages) {
    throw new ConversionError(
      'unsupported_content',
      'The PDF holds no text. Scanned pages need text recognition first.',
    );
  }
  if (blank.length > 0)
    task.warn('content_left_out', `These pages hold no text, and may be scans: ${listNames(blank, 10)}.`);
}
