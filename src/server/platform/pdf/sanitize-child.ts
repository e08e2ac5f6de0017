import { readFile, writeFile } from 'node:fs/promises';
import { ParseSpeeds, PDFDocument, PDFWriter } from '@cantoo/pdf-lib';
import { stripActiveContent } from './strip-active-content.js';

const [input = '', output = ''] = process.argv.slice(2);

// The empty password opens PDFs that are encrypted only to restrict printing or copying.
const document = await PDFDocument.load(await readFile(input), {
  password: '',
  updateMetadata: false,
  parseSpeed: ParseSpeeds.Fastest,
});
stripActiveContent(document.context);
if (document.getPages().length === 0) throw new Error('The PDF has no pages');
// Written anew from the parsed objects, so that earlier versions and stray bytes of the file are left behind.
await writeFile(output, await PDFWriter.forContext(document.context, Number.POSITIVE_INFINITY).serializeToBuffer());
