import { rename } from 'node:fs/promises';
import { runProgram } from '../../sandbox/index.js';
import { type Engine, lastLine, programDependency, runChild, type Task } from './engine.js';
import { officeDependency } from './run-office.js';
import { convertPage } from './web-pages.js';

export const maxRenderedPages = 30;

async function drawPages(task: Task, pdf: string): Promise<void> {
  const lastPage = String(maxRenderedPages + 1);
  const { exitCode, stderr } = await runProgram(
    'pdftoppm',
    ['-png', '-r', '120', '-l', lastPage, pdf, 'page'],
    task.run,
  );
  if (exitCode !== 0) throw new Error(`pdftoppm failed: ${lastLine(stderr)}`);
  await runChild('stack-pages', task, { input: 'page-', output: 'pages.png' });
  await runChild('image', task, { input: 'pages.png', inputFormat: 'png' });
}

export const mail: Engine = {
  name: 'libreoffice',
  needs: [
    { ...officeDependency('writer'), outputs: ['jpg', 'png', 'docx', 'pdf'] },
    { ...programDependency('pdftoppm', 'poppler-utils'), outputs: ['jpg', 'png'] },
  ],
  async convert(task) {
    const { outputFormat, run } = task;
    const page = { ...task, input: 'message.in' };
    const written = await runChild<'html' | 'txt'>('mail', task, { output: page.input });
    if (written === outputFormat) return rename(run.folder.file(page.input), run.folder.file(task.output));
    task.report(0.2);
    if (outputFormat !== 'jpg' && outputFormat !== 'png') return convertPage(page);
    await convertPage({ ...page, output: 'pages.pdf', outputFormat: 'pdf' });
    task.report(0.7);
    await drawPages(task, 'pages.pdf');
  },
};
