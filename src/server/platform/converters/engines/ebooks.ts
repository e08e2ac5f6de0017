import { mkdir, rename } from 'node:fs/promises';
import { findProgram, runProgram } from '../../sandbox/index.js';
import { encrypted, unreadable } from '../conversion-error.js';
import { type Engine, programDependency, runChild } from './engine.js';
import { checkPdfGlyphs } from './glyphs.js';
import { pdfToText } from './pdf-text.js';

// Chromium, which lays out PDFs, cannot build its own sandbox inside ours.
const env = { QTWEBENGINE_CHROMIUM_FLAGS: '--no-sandbox', QT_QPA_PLATFORM: 'offscreen' };

export const ebooks: Engine = {
  name: 'calibre',
  needs: [programDependency('ebook-convert', 'calibre')],
  async convert(task) {
    const { inputFormat, run } = task;
    if (inputFormat === 'pdf' && task.outputFormat === 'txt' && findProgram('pdftotext')) return pdfToText(task);
    // A book that has no title of its own is called after its file.
    const title = [...task.title.replace(/[^\p{L}\p{N}]+/gu, ' ').trim()].slice(0, 50).join('') || 'Book';
    const input = `book/${title}.${inputFormat}`;
    await mkdir(run.folder.file('book'));
    if (inputFormat === 'txt') await runChild('text', task, { output: input });
    else await rename(run.folder.file(task.input), run.folder.file(input));
    const onOutput = (text: string) => {
      const percent = [...text.matchAll(/^(\d+)% /gm)].at(-1)?.[1];
      if (percent) task.report(Number(percent) / 100);
    };
    const args = [input, task.output, ...(inputFormat === 'txt' ? ['--input-encoding=utf-8'] : [])];
    const { exitCode, stdout, stderr } = await runProgram('ebook-convert', args, { ...run, env, onOutput });
    if (exitCode === 0) return task.outputFormat === 'pdf' ? checkPdfGlyphs(task) : undefined;
    if (/Incorrect password/.test(stdout + stderr)) throw encrypted();
    if (/DRMError|locked by DRM/.test(stdout + stderr)) throw encrypted('DRM');
    throw Object.assign(unreadable(inputFormat), { cause: stderr });
  },
};
