// Lays out a UTF-8 page in Chromium, and writes it as a PDF, or as the HTML of what a reader sees.
import { readFile, writeFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { pluralize } from '../wording.js';
import { handleRequest, warn } from './child.js';
import { withPage } from './open-page.js';

interface InPage {
  expandScrollAreas(): number;
  statesPageSize(): boolean;
  visibleHtml(): string;
  countFrames(): number;
  hasScripts(): boolean;
  shownCharacters(): string;
}

// Loaded by its address, so that the compiler checks it with the dashboard, which has a browser's types.
const inPage: InPage = await import(new URL('./in-page.js', import.meta.url).href);

/** In CSS pixels. */
const a4 = { width: 794, height: 1123 };
const margin = 48;
const desktop = { width: 1280, height: 800 };
/** Below this, text is too small to read, so the paper grows instead. */
const minScale = 0.6;
/** PDF readers take no page wider than 200 inches. */
const maxWidth = 19_000;

async function print(page: Page, path: string): Promise<void> {
  await page.emulateMedia({ media: 'print' });
  const needed = await page.evaluate(inPage.expandScrollAreas);
  const settings = { path, printBackground: true, tagged: true };
  const margins = { top: margin, right: margin, bottom: margin, left: margin };
  const room = a4.width - 2 * margin;
  // The author's own paper holds, as long as Chromium's own shrinking fits the page onto it.
  if (needed <= 1.5 * room && (await page.evaluate(inPage.statesPageSize))) {
    await page.pdf({ ...settings, margin: margins, preferCSSPageSize: true });
    return;
  }
  const scale = Math.min(1, Math.max(minScale, room / needed));
  const width = Math.max(a4.width, Math.ceil(needed * scale) + 2 * margin);
  if (width > maxWidth) warn('content_left_out', 'The page is wider than a PDF can be, and is cut off at the right.');
  await page.pdf({ ...settings, margin: margins, scale, width: Math.min(width, maxWidth), height: a4.height });
}

/** Resolves with the characters that the page shows. */
await handleRequest(async ({ input, output, outputFormat }) => {
  const viewport = outputFormat === 'pdf' ? { ...a4, width: a4.width - 2 * margin } : desktop;
  return withPage(await readFile(input), viewport, async (page) => {
    const hasScripts = await page.evaluate(inPage.hasScripts);
    if (hasScripts) warn('content_left_out', 'Scripts were not run, so whatever they would add is missing.');
    const frames = outputFormat === 'pdf' ? 0 : await page.evaluate(inPage.countFrames);
    if (frames > 0) warn('content_left_out', `Left out: ${pluralize(frames, 'frame')}.`);
    if (outputFormat === 'pdf') await print(page, output);
    else await writeFile(output, `\uFEFF${await page.evaluate(inPage.visibleHtml)}`);
    return page.evaluate(inPage.shownCharacters);
  });
});
