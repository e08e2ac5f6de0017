import { once } from 'node:events';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { root } from '../support/find-program.js';
import { bytesOf, describeWith, MiB, sha256, useServer } from '../support/index.js';

describeWith(['chromium'], 'in a browser', () => {
  const server = useServer();
  const chromium = useBrowser();

  /** A site that holds nothing but the bundled SDK. The API is passed through to the server, as a proxy would. */
  async function openSite(bundle) {
    const site = createServer((_request, response) => {
      response.setHeader('Content-Type', 'text/html').end(`<script>${bundle}</script>`);
    }).listen(0, '127.0.0.1');
    await once(site, 'listening');
    onTestFinished(() => site.close());
    const page = await chromium.browser.newPage({ timezoneId: 'Asia/Tokyo' });
    await page.route('**/api/**', async (route) => {
      const { pathname, search } = new URL(route.request().url());
      await route.fulfill({ response: await route.fetch({ url: server.baseUrl + pathname + search }) });
    });
    await page.goto(`http://127.0.0.1:${site.address().port}`);
    return page;
  }

  test('the SDK bundles without any dependency, uploads with progress, and reads timestamps as UTC', async () => {
    const entry = { absWorkingDir: root, entryPoints: ['dist/sdk/index.js'], globalName: 'holdfast' };
    const { outputFiles, metafile } = await build({ ...entry, bundle: true, write: false, metafile: true });
    expect(Object.keys(metafile.inputs).filter((path) => !/^dist\/(sdk|contract)\//.test(path))).toEqual([]);

    const page = await openSite(outputFiles[0].text);
    const given = { apiKey: server.workspace.apiKey, bucketId: await server.workspace.addBucket(), size: 17 * MiB };
    const { outcomes, steps, modified } = await page.evaluate(async ({ apiKey, bucketId, size }) => {
      const client = holdfast.createClient({ baseUrl: '', apiKey });
      const files = [new File([new Uint8Array(size).fill(7)], 'large.bin'), new File(['small'], 'é.txt')];
      async function* lines() {
        yield 'one, ';
        yield new TextEncoder().encode('two');
      }
      const streams = [
        { source: lines(), name: 'iterable.txt' },
        { source: new Blob(['three']).stream(), name: 'stream.txt' },
      ];
      const steps = [];
      const onFileProgress = (index, { sentBytes }) => index === 0 && steps.push(sentBytes);
      const outcomes = await client.uploadMany(bucketId, [...files.map((source) => ({ source })), ...streams], {
        onFileProgress,
      });
      const { lastModified } = await client.files.stat(outcomes[0].assetId);
      return { outcomes, steps, modified: new Date(lastModified).getTime() };
    }, given);

    expect(outcomes.slice(0, 2)).toMatchObject([{ key: 'large.bin' }, { key: 'é.txt', status: 'ready' }]);
    const streamed = outcomes.slice(2).map(async ({ url }) => (await fetch(url)).text());
    expect(await Promise.all(streamed)).toEqual(['one, two', 'three']);
    expect(sha256(await bytesOf(fetch(outcomes[0].url)))).toBe(sha256(Buffer.alloc(given.size, 7)));
    // Two chunks give two steps; any more came from the browser while it sent them.
    expect(steps.length).toBeGreaterThan(2);
    expect(Math.abs(modified - Date.now())).toBeLessThan(3_600_000);
  });

  test('/docs needs no other request, filters its routes and opens the one that is linked to', async () => {
    const page = await chromium.browser.newPage();
    const requests = [];
    const complaints = [];
    page.on('request', (request) => requests.push(new URL(request.url()).pathname));
    page.on('console', (message) => complaints.push(message.text()));
    await page.goto(`${server.baseUrl}/docs#createUploadBatch`);
    expect(await page.locator('details[open]').innerText()).toMatch(
      /assets:write[\s\S]*bucketId[\s\S]*tusUrl[\s\S]*413/,
    );
    await page.getByLabel('Filter routes').fill('revision roll back');
    expect(await page.locator('summary:visible').allInnerTexts()).toContainEqual(expect.stringContaining('/promote'));
    expect(await page.locator('#createUploadBatch').isVisible()).toBe(false);
    expect({ requests, complaints }).toEqual({ requests: ['/docs'], complaints: [] });
  });
});
