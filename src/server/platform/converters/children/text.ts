// Rewrites plain text or HTML as UTF-8, with the mark that makes every engine read it so.
import { writeFile } from 'node:fs/promises';
import { handleRequest } from './child.js';
import { readText } from './read-text.js';

await handleRequest(async ({ input, inputFormat, output }) => {
  const text = await readText(input, inputFormat);
  const declaration = /(<meta[^>]+charset=["']?)[\w-]+/gi;
  await writeFile(output, `\uFEFF${inputFormat === 'html' ? text.replace(declaration, '$1utf-8') : text}`);
});
