import { findProgram } from '../../sandbox/index.js';
import { ConversionError } from '../conversion-error.js';
import { type ConversionSpec, runChild, type Task } from './engine.js';
import { warnOfMissingGlyphs } from './glyphs.js';
import { runOffice } from './run-office.js';

export const hasBrowser = (): boolean => findProgram('chromium') !== undefined;

/** Runs a child that drives Chromium. Nothing if that is missing or does not start, as a snap does not in the sandbox. */
export async function runInBrowser<Result>(
  name: string,
  task: Task,
  changes: Partial<ConversionSpec>,
): Promise<Result | undefined> {
  if (!hasBrowser()) return undefined;
  return runChild<Result>(name, task, changes).catch((error) => {
    if (error instanceof ConversionError && error.code === 'engine_unavailable') return undefined;
    throw error;
  });
}

/** Converts `task.input`, a page in UTF-8. Chromium decides what a reader sees, and lays out PDFs. */
export async function convertPage(task: Task): Promise<void> {
  const output = task.outputFormat === 'pdf' ? task.output : 'visible.in';
  const characters = await runInBrowser<string>('web-page', task, { output });
  if (characters === undefined) {
    task.warn(
      'approximated',
      'Chromium does not run on this server, so hidden text may show and wide pages may be cut off.',
    );
  } else if (task.outputFormat === 'pdf') return warnOfMissingGlyphs(task, new Set(characters));
  const input = characters === undefined ? task.input : output;
  if (task.outputFormat === 'txt') await runChild('page-text', task, { input });
  else await runOffice({ ...task, input }, 'html');
}
