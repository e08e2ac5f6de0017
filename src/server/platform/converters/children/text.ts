// Rewrites plain text or HTML as UTF-8, with the mark that makes every engine read it so.
import { writeFile } from 'node:fs/promises';
import { getEncoding } from 'encoding-sniffer';
import { KiB } from '../../sizes.js';
import { handleRequest } from './child.js';
import { declaringUtf8 } from './markup.js';
import { decodeInput, readInputFile } from './read-text.js';

/** What a page's `meta` element states. The sniffer falls back on UTF-8, which is known without it. */
function declaredEncoding(bytes: Buffer): string | undefined {
  const found = getEncoding(bytes, { maxBytes: 64 * KiB, defaultEncoding: 'UTF-8' });
  return found === 'UTF-8' ? undefined : found;
}

await handleRequest(async (spec) => {
  const bytes = await readInputFile(spec.input);
  const isPage = spec.inputFormat === 'html';
  const text = decodeInput(bytes, spec, isPage ? declaredEncoding(bytes) : undefined);
  await writeFile(spec.output, `\uFEFF${isPage ? declaringUtf8(text) : text}`);
});
