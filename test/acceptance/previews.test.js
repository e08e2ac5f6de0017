import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PDFDocument, rgb } from '@cantoo/pdf-lib';
import { thumbHashToApproximateAspectRatio, thumbHashToAverageRGBA } from 'thumbhash';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../support/find-program.js';
import { describeWith, minute, picture, startServer, useServer } from '../support/index.js';
import { blue, near, paint, red } from '../support/pictures.js';
import { refusalAt, renderedAt } from '../support/renders.js';

const server = useServer();
const statOf = ({ assetId }, query) => server.workspace.api.ok('GET', `/api/assets/object/${assetId}/stat`, { query });
let bucket;

/** An upright red page, then a blue one on its side. */
async function brochure() {
  const pdf = await PDFDocument.create();
  pdf.addPage([100, 400]).drawRectangle({ width: 100, height: 400, color: rgb(1, 0, 0) });
  pdf.addPage([400, 100]).drawRectangle({ width: 400, height: 100, color: rgb(0, 0, 1) });
  return Buffer.from(await pdf.save());
}

beforeAll(async () => {
  bucket = await server.workspace.addBucket();
});

test("a picture's size is listed at once, and its placeholder soon after", async () => {
  const { workspace } = server;
  const halfClear = await paint(200, 100, (x) => (x < 100 ? [...blue, 255] : [0, 0, 0, 0]))
    .png()
    .toBuffer();
  await workspace.put(bucket, 'a.png', await picture({ colour: '#ff0000' }));
  const file = await workspace.put(bucket, 'a.png', halfClear);
  const cutShort = await workspace.put(bucket, 'b.png', halfClear.subarray(0, 120));
  await workspace.put(bucket, 'c.txt', 'text');
  expect(await statOf(file)).toMatchObject({ width: 200, height: 100, pages: null, duration: null });

  await server.advance(minute);
  const { items } = await workspace.api.ok('GET', `/api/assets/${bucket}/objects`);
  expect(items).toMatchObject([{ width: 200, color: '#0000ff' }, { thumbhash: null }, { width: null, color: null }]);
  const hash = Buffer.from(items[0].thumbhash, 'base64');
  expect([thumbHashToApproximateAspectRatio(hash) > 1.5, thumbHashToAverageRGBA(hash).b > 0.9]).toEqual([true, true]);
  expect([(await statOf(file)).thumbhash, (await statOf(file, { v: 1 })).color]).toEqual([
    items[0].thumbhash,
    '#ff0000',
  ]);
  expect(
    await server.sql(`select 1 from media_facts where file_id = '${cutShort.assetId}' and due_at is not null`),
  ).toEqual([]);
});

describeWith(['pdftoppm', 'pdfinfo'], 'a PDF', () => {
  test('gives its pages as pictures, and its first as a thumbnail', async () => {
    const { api } = server.workspace;
    const file = await server.workspace.put(bucket, 'brochure.pdf', await brochure());
    const first = await renderedAt(`${file.url}?page=1&w=50`);
    expect(first).toMatchObject({ type: 'image/jpeg', size: [50, 200], corners: Array(4).fill(near(red)) });
    expect(first.headers.get('content-disposition')).toBe('inline; filename="brochure.jpg"');
    expect(await renderedAt(`${file.url}?page=2&w=50&fm=png&orient=90`)).toMatchObject({
      size: [50, 200],
      corners: Array(4).fill(near(blue)),
    });
    expect(await refusalAt(`${file.url}?page=3`)).toEqual([422, 'The PDF has no page 3: its last is 2']);
    for (const query of ['w=50', 'at=1']) expect((await refusalAt(`${file.url}?${query}`))[0]).toBe(415);

    const thumbnail = await api.ok('GET', `/api/assets/object/${file.assetId}/preview?thumbnail=true`);
    expect((await renderedAt(thumbnail.url)).size).toEqual([480, 1920]);
    await server.advance(minute);
    expect(await statOf(file)).toMatchObject({ pages: 2, width: 640, height: 2560, color: '#ff0000' });
  });

  test('is drawn by a preset that names a page, which pictures pass through too', async () => {
    await server.workspace.api.ok('PUT', '/api/platform/transform-presets/cover', { body: { w: 20, page: 1, at: 1 } });
    const strict = await server.workspace.addBucket({ settings: { presets_only: true } });
    const pdf = await server.workspace.put(strict, 'a.pdf', await brochure());
    const png = await server.workspace.put(strict, 'a.png', await picture());
    for (const { url } of [pdf, png]) expect((await renderedAt(`${url}?preset=cover`)).width).toBe(20);
    expect((await refusalAt(`${pdf.url}?preset=cover&page=2`))[0]).toBe(403);
  });
});

test('without the programs, a page says what is missing, as doctor does', async () => {
  const bare = await startServer({ env: { PATH: '/nonexistent' } });
  const { url } = await bare.workspace.put(await bare.workspace.addBucket(), 'a.pdf', await brochure());
  bare.expectsErrors = true;
  expect(await refusalAt(`${url}?page=1`)).toEqual([501, expect.stringMatching(/pdftoppm.*poppler-utils/)]);
  expect((await bare.cli(['doctor'])).stdout).toMatch(
    /PDF pages.*poppler-utils.*\n.*Video frames.*ffmpeg is not installed/,
  );
});

describeWith(['pdftoppm', 'pdfinfo'], 'without a sandbox', () => {
  test('a page is drawn only once the operator allows it', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'holdfast-path-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    for (const name of ['pdftoppm', 'pdfinfo']) await symlink(findProgram(name), join(folder, name));
    const bare = await startServer({ env: { PATH: folder } });
    const { url } = await bare.workspace.put(await bare.workspace.addBucket(), 'a.pdf', await brochure());
    bare.expectsErrors = true;
    expect(await refusalAt(`${url}?page=1`)).toEqual([501, expect.stringContaining('HOLDFAST_UNSANDBOXED_ENGINES')]);
    await bare.restart({ env: { HOLDFAST_UNSANDBOXED_ENGINES: 'on' } });
    expect((await renderedAt(`${url}?page=1&w=50`)).width).toBe(50);
  });
});

test("a preview takes a link's image parameters, under the bucket's rules", async () => {
  const { workspace } = server;
  const closed = await workspace.addBucket({ isPrivate: true });
  const { assetId } = await workspace.put(closed, 'a.png', await picture({ width: 200, height: 100 }));
  const preview = (query) => workspace.api.get(`/api/assets/object/${assetId}/preview`, { query });
  const { url } = (await preview({ transform: 'w=50&fm=auto' })).body;
  expect(await renderedAt(url, { accept: 'image/webp' })).toMatchObject({ width: 50, height: 25, type: 'image/webp' });
  for (const query of [{ transform: 'w=wide' }, { transform: 'v=1' }, { transform: 'w=50', thumbnail: true }])
    expect((await preview(query)).status).toBe(400);
  await workspace.owner.ok('POST', `/api/assets/${closed}/settings`, { body: { presets_only: true } });
  expect((await preview({ transform: 'w=50' })).status).toBe(403);
  expect((await refusalAt(url))[0]).toBe(403);
});
