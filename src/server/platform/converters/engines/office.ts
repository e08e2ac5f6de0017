import { createReadStream } from 'node:fs';
import { rename } from 'node:fs/promises';
import { encrypted, unreadable } from '../conversion-error.js';
import { type Engine, runChild, type Task } from './engine.js';
import { readHead } from './read-head.js';
import { type OfficeFormat, officeDependency, runOffice } from './run-office.js';

type Family = Record<'binary' | 'officeXml' | 'openDocument', OfficeFormat> & { rtf?: 'rtf'; html?: OfficeFormat };

const families = {
  writer: { binary: 'doc', officeXml: 'docx', openDocument: 'odt', rtf: 'rtf', html: 'html' },
  calc: { binary: 'xls', officeXml: 'xlsx', openDocument: 'ods', html: 'htmlTable' },
  impress: { binary: 'ppt', officeXml: 'pptx', openDocument: 'odp' },
} satisfies Record<string, Family>;

/** What the bytes are. Programs export RTF and HTML under the names `.doc` and `.xls`, and people rename files. */
function recognise(head: string, family: Family): OfficeFormat | undefined {
  if (head.startsWith('\xd0\xcf\x11\xe0')) return family.binary;
  if (head.startsWith('PK')) return head.includes('vnd.oasis.opendocument') ? family.openDocument : family.officeXml;
  if (head.startsWith('{\\rtf')) return family.rtf;
  return /<(!doctype html|html|table)\b/i.test(head) ? family.html : undefined;
}

/** Office wraps a protected file in a container with a stream of this name. */
async function holdsEncryptedPackage(path: string): Promise<boolean> {
  const name = Buffer.from('EncryptedPackage', 'utf16le');
  // Entries of the container's directory never straddle a chunk.
  for await (const chunk of createReadStream(path)) if (chunk.includes(name)) return true;
  return false;
}

async function convert(task: Task, family: Family): Promise<void> {
  const { inputFormat, outputFormat, run } = task;
  if (inputFormat === 'csv') {
    if (outputFormat === 'csv') return runChild('csv', task);
    await runChild('csv', task, { output: 'sheet.fods' });
    return runOffice({ ...task, input: 'sheet.fods' }, 'fods');
  }
  // An ending that no output has, or LibreOffice would write over its input.
  const input = 'document.in';
  if (inputFormat === 'txt' || inputFormat === 'html') {
    await runChild('text', task, { output: input });
    return runOffice({ ...task, input }, inputFormat);
  }
  const path = run.folder.file(input);
  await rename(run.folder.file(task.input), path);
  const format = recognise((await readHead(path, 1024)).toString('latin1'), family);
  if (!format) throw unreadable(inputFormat, 'it is of another format');
  const isWrapped = format === family.binary && inputFormat !== format && (await holdsEncryptedPackage(path));
  if (isWrapped) throw encrypted();
  await runOffice({ ...task, input }, format);
}

const engineFor = (part: keyof typeof families): Engine => ({
  name: 'libreoffice',
  needs: [officeDependency(part)],
  convert: (task) => convert(task, families[part]),
});

export const documents = engineFor('writer');
export const spreadsheets = engineFor('calc');
export const presentations = engineFor('impress');
