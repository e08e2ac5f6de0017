// Draws an SVG as a PNG in Chromium, at the size in `options`.
import { readFile } from 'node:fs/promises';
import { handleRequest } from './child.js';
import { withPage } from './open-page.js';

await handleRequest(async ({ input, output, options: { width = 1, height = 1 } }) => {
  const source = `data:image/svg+xml;base64,${await readFile(input, 'base64')}`;
  const html = `<img style="position:fixed;inset:0;width:100%;height:100%" src="${source}">`;
  return withPage(html, { width, height }, async (page) => {
    await page.screenshot({ path: output, omitBackground: true });
    return page.evaluate('document.images[0].naturalWidth > 0');
  });
});
