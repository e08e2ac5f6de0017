import { findProgram } from '../../sandbox/index.js';
import { runChild, type Task } from './engine.js';
import { warnOfMissingGlyphs } from './glyphs.js';
import { runOffice } from './run-office.js';

export const hasBrowser = (): boolean => findProgram('chromium') !== undefined;

/** Converts `task.input`, a page in UTF-8. Chromium decides what a reader sees, and lays out PDFs. */
export async function convertPage(task: Task): Promise<void> {
  let { input } = task;
  if (!hasBrowser()) {
    task.warn('approximated', 'This server lacks Chromium, so hidden text may show and wide pages may be cut off.');
  } else if (task.outputFormat === 'pdf') {
    return warnOfMissingGlyphs(task, new Set(await runChild<string>('web-page', task)));
  } else {
    input = 'visible.in';
    await runChild('web-page', task, { output: input });
  }
  if (task.outputFormat === 'txt') await runChild('page-text', task, { input });
  else await runOffice({ ...task, input }, 'html');
}
