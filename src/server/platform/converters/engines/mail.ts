import { runProgram } from '../../sandbox/index.js';
import { type Engine, lastLine, programDependency, runChild, type Task } from './engine.js';
import { officeDependency, runOffice } from './run-office.js';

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
    if (task.outputFormat === 'txt') return runChild('mail', task);
    const page = { input: 'message.html' };
    await runChild('mail', task, { output: page.input });
    task.report(0.2);
    if (task.outputFormat === 'pdf' || task.outputFormat === 'docx') return runOffice({ ...task, ...page }, 'html');
    await runOffice({ ...task, ...page, output: 'pages.pdf', outputFormat: 'pdf' }, 'html');
    task.report(0.7);
    await drawPages(task, 'pages.pdf');
  },
};
