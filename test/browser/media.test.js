import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { beforeAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { collectingWorkspace } from '../support/collections.js';
import { expectAccessible, openPage, press } from '../support/dashboard.js';
import { describeWith, minute, password, picture, useServer } from '../support/index.js';
import { pdfWith } from '../support/pdf.js';
import { blue, near, red, white } from '../support/pictures.js';
import { renderedAt } from '../support/renders.js';
import { addShare } from '../support/shares.js';
import { h264, makeVideo, tone, twoColours } from '../support/videos.js';

const hlsSource = readFileSync(createRequire(import.meta.url).resolve('hls.js/dist/hls.light.min.js'), 'utf8');

function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

describeWith(['chromium', 'ffmpeg', 'pdftoppm'], 'media', () => {
  const server = useServer();
  const chromium = useBrowser();
  const settings = { video_streaming: true, hide_history: true };
  let film;

  beforeAll(async () => {
    film = await makeVideo(`${twoColours('red', 'blue', { seconds: 120, rate: 2 })} ${tone(120)} ${h264} -g 4 a.mp4`);
  });

  /** Seeks, plays a moment, and resolves with the colour that is then shown. */
  const colourAt = (player, seconds) =>
    player.evaluate(async (video, at) => {
      const next = (name) => new Promise((resolve) => video.addEventListener(name, resolve, { once: true }));
      if (video.readyState === 0) await next('loadedmetadata');
      Object.assign(video, { muted: true, currentTime: at });
      await video.play();
      while (video.currentTime < at + 0.2) await next('timeupdate');
      video.pause();
      const context = new OffscreenCanvas(1, 1).getContext('2d');
      context.drawImage(video, 0, 0, 1, 1);
      return [...context.getImageData(0, 0, 1, 1).data];
    }, seconds);

  const expectLoaded = (images, count) =>
    expect
      .poll(() => images.evaluateAll((all) => all.filter(({ naturalWidth }) => naturalWidth > 0).length), {
        timeout: 30_000,
      })
      .toBe(count);

  test('a private stream plays and seeks through a replacement', async () => {
    const { workspace } = server;
    const bucket = await workspace.addBucket({ isPrivate: true, settings });
    const { assetId } = await workspace.put(bucket, 'a.mp4', film);
    await server.settle();
    const { token } = await workspace.api.ok('POST', `/api/assets/${assetId}/signed-url`);
    const page = await openPage(chromium.browser, server, '/sign-in', { bypassCSP: true });
    await page.evaluate(hlsSource);
    const watch = (url) =>
      page.evaluate((master) => {
        const hls = new Hls({ maxBufferLength: 8, maxMaxBufferLength: 8 });
        document.querySelector('video')?.remove();
        document.body.prepend(document.createElement('video'));
        hls.loadSource(master);
        hls.attachMedia(document.querySelector('video'));
      }, url);
    const master = `${server.deliveryUrl}/v/${assetId}/master.m3u8?token=${token}`;
    const player = page.locator('video');
    await watch(master);
    expect(await colourAt(player, 0)).toEqual(near(red, 30));

    await workspace.put(bucket, 'a.mp4', await makeVideo(`${twoColours('white', 'white')} ${h264} a.mp4`));
    await server.settle();
    expect(await player.evaluate(({ buffered }) => buffered.end(buffered.length - 1))).toBeLessThan(60);
    expect(await colourAt(player, 100)).toEqual(near(blue, 30));
    await watch(master);
    expect(await colourAt(player, 0)).toEqual(near(white));
  });

  test('the dashboard shows thumbnails, and plays a stream for longer than its address lasts', async () => {
    const workspace = await server.addWorkspace();
    const bucket = await workspace.addBucket({ isPrivate: true, settings });
    const { assetId } = await workspace.put(bucket, 'film.mp4', film);
    await workspace.put(bucket, 'paper.pdf', pdfWith(['Words']));
    await server.settle();
    const page = await openPage(chromium.browser, server, `/buckets/${bucket}`, { as: workspace.owner });
    await expectLoaded(page.locator('img[src*="/t/"]'), 2);

    // Segments are fetched one by one. Six minutes pass while the fourth is on its way.
    let segments = 0;
    const signatures = new Set();
    await page.route(/\/t\/.*\.mp4$/, async (route) => {
      signatures.add(new URL('.', route.request().url()).href);
      const response = await route.fetch();
      if (++segments === 4) {
        await server.advance(6 * minute, { settle: false });
        await page.clock.setSystemTime(server.now());
      }
      await route.fulfill({ response });
    });
    await page.goto(`/files/${assetId}`);
    expect(await page.getByRole('textbox', { name: 'HLS link' }).inputValue()).toContain('/master.m3u8');
    const player = page.locator('video[src^="blob:"]');
    expect(await colourAt(player, 0)).toEqual(near(red, 30));
    await expectAccessible(page);
    expect(await colourAt(player, 110)).toEqual(near(blue, 30));
    expect(signatures.size).toBe(2);
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  });

  test('a portal shows placeholders until its thumbnails come, and plays a stream', async () => {
    const space = await collectingWorkspace(server);
    const collection = await space.addCollection();
    await collection.add('film.mp4', film, { bucket: await space.addBucket({ isPrivate: true, settings }) });
    await collection.add('paper.pdf', pdfWith(['Words']));
    await server.settle();
    const page = await openPage(chromium.browser, server, '/sign-in');
    const thumbnails = gate();
    await page.route(/thumbnail=true/, (route) => thumbnails.opened.then(() => route.continue()));
    await page.goto(collection.url, { waitUntil: 'domcontentloaded' });
    await expectLoaded(page.locator('img[src^="data:"]'), 2);
    thumbnails.open();
    await expectLoaded(page.locator('img[src*="thumbnail"]'), 2);
    await press(page, 'View film.mp4');
    expect(await colourAt(page.locator('video[src^="blob:"]'), 100)).toEqual(near(blue, 30));
  });

  test('a share shows placeholders, and plays a stream behind its password until it is revoked', async () => {
    const workspace = await server.addWorkspace();
    const bucket = await workspace.addBucket({ isPrivate: true, settings });
    await workspace.put(bucket, 'Cut/film.mp4', film);
    await workspace.put(bucket, 'Cut/still.png', await picture({ width: 640, height: 480 }));
    await server.settle();
    const share = await addShare(workspace, { bucketId: bucket, path: 'Cut/', password });
    const page = await openPage(chromium.browser, server, share.url, { refusals: [410] });
    const pictures = gate();
    await page.route(/\/preview\?/, async (route) => {
      if (route.request().resourceType() === 'image') await pictures.opened;
      await route.continue();
    });
    await page.getByLabel('Password').fill(password);
    await page.keyboard.press('Enter');
    await expectLoaded(page.locator('img[src^="data:"]'), 2);
    await press(page, 'View still.png');
    await expectLoaded(page.getByRole('dialog').locator('img[src^="data:"]'), 1);
    pictures.open();
    await expectLoaded(page.locator('img[src^="data:"]'), 0);

    // The later segments are held back, so that the player still needs some after the revocation.
    const segments = gate();
    let count = 0;
    await page.route(/\/g\/.*\.mp4$/, async (route) => {
      if (++count > 4) await segments.opened;
      await route.continue();
    });
    await press(page, 'Next');
    expect(await colourAt(page.locator('video[src^="blob:"]'), 0)).toEqual(near(red, 30));
    await share.revoke();
    segments.open();
    await page.getByText('withdrawn').first().waitFor();
  });

  test('the review screen shows a thumbnail of what waits', async () => {
    const space = await collectingWorkspace(server);
    await (await space.addRequest()).send(pdfWith(['Words']), 'new.pdf');
    const page = await openPage(chromium.browser, server, '/review', { as: space.owner });
    await expectLoaded(page.getByRole('navigation', { name: 'Waiting files' }).locator('img'), 1);
  });

  test('a padded, marked picture is saved as a preset, which a bucket then gives the public', async () => {
    const workspace = await server.addWorkspace();
    const bucket = await workspace.addBucket({ name: 'Shop' });
    const { assetId, url } = await workspace.put(bucket, 'shoe.png', await picture({ colour: '#0000ff' }));
    await workspace.put(bucket, 'logo.png', await picture({ colour: '#ff0000' }));
    const page = await openPage(chromium.browser, server, `/files/${assetId}/transform`, { as: workspace.owner });
    await press(page, 'Padded square');
    await page.getByText('Watermark', { exact: true }).click();
    await press(page, 'Choose a watermark');
    await page.getByRole('dialog').getByText('logo.png').click();
    await press(page, 'Render');
    await page.getByText('600 × 600').waitFor();
    await expectAccessible(page);

    await press(page, 'Save as preset');
    await page.getByRole('dialog').getByLabel('Name').fill('shop');
    await page.getByLabel('Other sizes').fill('300, 600');
    await press(page, 'Save preset');
    await page.getByText(/preset=shop&amp;w=300 300w/).waitFor();

    await page.goto(`/settings/buckets/${bucket}`);
    await page.getByLabel('The public gets pictures through').selectOption('shop');
    await press(page, 'Save');
    await page.getByText('Saved').waitFor();
    const { size, at } = await renderedAt(url);
    expect([size, at(0.5, 0.05), at(0.5, 0.5), at(0.95, 0.95)]).toEqual([
      [600, 600],
      near(white),
      near(blue),
      near(red),
    ]);
  });
});
