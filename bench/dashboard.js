// The dashboard in Chromium: its first download, a folder of 50,000 files, and 500 dropped files on the smallest plan.
import { join } from 'node:path';
import { launchBrowser } from '../test/support/browser.js';
import { dropOn } from '../test/support/drop-on.js';
import { fillStatements } from '../test/support/fill-bucket.js';
import { writeTree } from '../test/support/folder-tree.js';
import { signedInState } from '../test/support/session-state.js';
import { median, millisecondsOf, percentile, report, requireProgram, withServer } from './support/index.js';

/** The time from each frame to the next, while the list moves by `step` pixels a frame. */
const frameTimes = (page, step) =>
  page.getByRole('grid').evaluate(async (grid, step) => {
    const nextFrame = () => new Promise(requestAnimationFrame);
    const times = [];
    grid.scrollTop = 0;
    for (let before = await nextFrame(); times.length < 240; ) {
      grid.scrollTop += step;
      const now = await nextFrame();
      times.push(now - before);
      before = now;
    }
    return times;
  }, step);

async function largeFolder(server, open) {
  const bucket = await server.workspace.addBucket();
  const { assetId } = await server.workspace.put(bucket, 'first.txt', 'text');
  await server.sql(fillStatements({ like: assetId, to: 49_999, parent: "''", name: "'report ' || n || '.txt'" }));
  await server.settle();

  const page = await open(server.workspace);
  const began = performance.now();
  await page.goto(`/buckets/${bucket}`);
  await page.getByRole('link', { name: 'first.txt' }).waitFor();
  report('50,000 files: the first rows, cold cache', performance.now() - began, { unit: 'ms' });
  await page.getByText(/^50,000 files, [\d.]+ KiB$/).waitFor();
  report('50,000 files: all of them', performance.now() - began, { unit: 'ms' });
  const scripts = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .filter(({ name }) => name.endsWith('.js'))
      .map((entry) => entry.encodedBodySize),
  );
  report('compressed script for that screen', scripts.reduce((sum, size) => sum + size) / 1024, {
    unit: 'KiB',
    under: 250,
  });

  const noteOn = (times) => `95th percentile ${percentile(times, 0.95).toFixed(1)}`;
  const scrolling = await frameTimes(page, 60);
  report('a frame while scrolling 3,600 px/s', median(scrolling), { unit: 'ms', under: 20, note: noteOn(scrolling) });
  const dragging = await frameTimes(page, 9000);
  report('a frame while dragging the scroll bar', median(dragging), { unit: 'ms', note: noteOn(dragging) });
  await page.close();
}

async function manyUploads(server, open) {
  const workspace = await server.addWorkspace({ plan: 'hobby' });
  const files = Array.from({ length: 500 }, (_, n) => [`${n}.txt`, `file ${n}\n`.repeat(500)]);
  const folder = writeTree(join(server.folder, 'many'), Object.fromEntries(files));
  const page = await open(workspace);
  await page.goto(`/buckets/${await workspace.addBucket()}`);
  const target = page.getByText('This folder is empty');
  await target.waitFor();
  let refusals = 0;
  page.on('response', (response) => {
    if (response.status() === 429) refusals++;
  });
  const time = await millisecondsOf(async () => {
    await dropOn(target, [folder]);
    await page.getByText('500 files uploaded', { exact: true }).waitFor();
  });
  report('500 dropped files on hobby', time / 1000, { unit: 's' });
  report('rate limits met', refusals, { under: 1 });
}

requireProgram('chromium');
await withServer(
  async (server) => {
    const browser = await launchBrowser();
    const open = ({ owner }) =>
      browser.newPage({
        baseURL: server.baseUrl,
        locale: 'en-GB',
        viewport: { width: 1280, height: 800 },
        storageState: signedInState(owner),
      });
    try {
      await largeFolder(server, open);
      await manyUploads(server, open);
    } finally {
      await browser.close();
    }
  },
  { pinned: false },
);
