import { rename } from 'node:fs/promises';
import { type Engine, runChild, type Task } from './engine.js';
import { type Content, openSource, refuseWrongFormat } from './office-formats.js';
import { type OfficeFormat, officeDependency, runOffice } from './run-office.js';
import { convertPage } from './web-pages.js';

type Readers = Partial<Record<Content, OfficeFormat>>;
const writer: Readers = {
  binary: 'doc',
  officeXml: 'docx',
  openDocument: 'odt',
  flat: 'fodt',
  xml2003: 'wordXml',
  rtf: 'rtf',
};
const impress: Readers = { binary: 'ppt', officeXml: 'pptx', openDocument: 'odp' };

/** Text and web pages, which are first rewritten as UTF-8. */
async function convertText(source: Task, content: 'text' | 'html' | 'mhtml'): Promise<void> {
  const task = { ...source, input: 'unicode.in' };
  const format = content === 'text' ? 'txt' : 'html';
  if (content === 'mhtml') await runChild('mail', source, { inputFormat: 'mhtml', output: task.input });
  else await runChild('text', source, { inputFormat: format, output: task.input });
  const { folder } = task.run;
  if (task.outputFormat === format) return rename(folder.file(task.input), folder.file(task.output));
  return format === 'txt' ? runOffice(task, 'txt') : convertPage(task);
}

async function convertDocument(source: Task): Promise<void> {
  const { task, content } = await openSource(source);
  const { inputFormat } = task;
  if (inputFormat === 'txt') return convertText(task, 'text');
  if (content === 'html' || content === 'mhtml') return convertText(task, content);
  if (inputFormat === 'html') return convertText(task, 'html');
  if (content === 'text' && (inputFormat === 'doc' || inputFormat === 'rtf')) return convertText(task, content);
  const format = (content && writer[content]) ?? refuseWrongFormat(task);
  if (task.outputFormat !== 'txt') return runOffice(task, format);
  await runOffice({ ...task, output: 'flat.in', outputFormat: 'fodt' }, format);
  task.report(0.5);
  await runChild('final-text', task, { input: 'flat.in', output: 'final.in' });
  await runOffice({ ...task, input: 'final.in' }, 'fodt');
}

export const documents: Engine = { name: 'libreoffice', needs: [officeDependency('writer')], convert: convertDocument };

export const presentations: Engine = {
  name: 'libreoffice',
  needs: [officeDependency('impress')],
  async convert(source) {
    const { task, content } = await openSource(source);
    await runOffice(task, (content && impress[content]) ?? refuseWrongFormat(task));
  },
};
