import { createReadStream } from 'node:fs';
import { rename } from 'node:fs/promises';
import { asText } from '../../file-types/text.js';
import { KiB } from '../../sizes.js';
import { encrypted, unreadable } from '../conversion-error.js';
import type { Task } from './engine.js';
import { readHead } from './read-head.js';

export type Content =
  'binary' | 'officeXml' | 'openDocument' | 'flat' | 'xml2003' | 'otherXml' | 'rtf' | 'html' | 'mhtml' | 'text';

const textSignatures: [RegExp, Content][] = [
  [/^\s*\{\\rtf/, 'rtf'],
  [/^\s*<[\s\S]*<office:document\s/, 'flat'],
  [/^\s*<(?![\s\S]*<html)[\s\S]*<(\w+:)?(Workbook|wordDocument)\s/, 'xml2003'],
  [/^(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*)*?content-type:\s*multipart\/related/i, 'mhtml'],
  [/^\s*(<[?!m][\s\S]*)?<(!doctype html|html|head|body|style|table)\b/i, 'html'],
  [/^\s*<\?xml/, 'otherXml'],
];

/** What the bytes are. Programs export HTML, XML and plain text under the names `.doc` and `.xls`. */
function recognise(head: Buffer, format: string): Content | undefined {
  const start = head.toString('latin1', 0, KiB);
  if (start.startsWith('\xd0\xcf\x11\xe0')) return 'binary';
  if (start.startsWith('PK\x03\x04')) return start.includes('vnd.oasis.opendocument') ? 'openDocument' : 'officeXml';
  if (start.startsWith('{\\rtf')) return 'rtf';
  const text = start.startsWith('%PDF-') ? undefined : asText(head);
  if (text === undefined) return undefined;
  const signed = textSignatures.find(([signature]) => signature.test(text))?.[1];
  // Exports may put a title or a stray line before their markup. In a CSV, or after a tab, it is in a cell.
  const holdsMarkup =
    format !== 'csv' && /^\s*<(p|div|h\d)[\s>]|^[^\t]*<((html|table)[\s>]|\/(p|div)>)/i.test(text.slice(0, KiB));
  return signed ?? (holdsMarkup ? 'html' : 'text');
}

/** Office wraps a protected file in a container with a stream of this name. */
async function holdsEncryptedPackage(path: string): Promise<boolean> {
  const name = Buffer.from('EncryptedPackage', 'utf16le');
  // Entries of the container's directory never straddle a chunk.
  for await (const chunk of createReadStream(path)) if (chunk.includes(name)) return true;
  return false;
}

/** The source under an ending that no output has, or LibreOffice would write over it, and what it holds. */
export async function openSource(source: Task): Promise<{ task: Task; content: Content | undefined }> {
  const task = { ...source, input: 'source.in' };
  const path = task.run.folder.file(task.input);
  await rename(task.run.folder.file(source.input), path);
  const content = recognise(await readHead(path, 4 * KiB), task.inputFormat);
  const mayBeWrapped = content === 'binary' && !['doc', 'xls', 'ppt'].includes(task.inputFormat);
  if (mayBeWrapped && (await holdsEncryptedPackage(path))) throw encrypted();
  return { task, content };
}

export function refuseWrongFormat({ inputFormat }: Task): never {
  throw unreadable(inputFormat, 'it is of another format');
}
