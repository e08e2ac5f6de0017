// Joins the pictures of a document's pages into one tall picture.
import { readdir, writeFile } from 'node:fs/promises';
import sharp from 'sharp';
import { ConversionError } from '../conversion-error.js';
import { maxRenderedPages } from '../engines/mail.js';
import { handleRequest } from './child.js';

await handleRequest(async ({ input: prefix, output }) => {
  const pages = (await readdir('.')).filter((name) => name.startsWith(prefix)).sort();
  if (pages.length > maxRenderedPages) {
    throw new ConversionError('output_limit', `A picture holds at most ${maxRenderedPages} pages. Convert to PDF.`);
  }
  const stack = pages.length > 1 ? sharp(pages, { join: { across: 1, background: 'white' } }) : sharp(pages[0]);
  await writeFile(output, await stack.png({ compressionLevel: 1 }).toBuffer());
});
