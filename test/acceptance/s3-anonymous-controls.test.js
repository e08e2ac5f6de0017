// What governs a public link also governs an anonymous read through S3.
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { bytesOf, minute, oneNodeTest, picture, useServer } from '../support/index.js';
import { pdfWith } from '../support/pdf.js';
import { usePlansFile } from '../support/plans-file.js';
import { allow, bucketFor, connect } from '../support/s3.js';
import { startSlowScanner } from '../support/slow-scanner.js';

const scanner = await startSlowScanner();
afterAll(scanner.stop);
const plans = usePlansFile({ personal: { deliveriesPerClientMinute: 2 }, pro: { deliveryBytesPerMonth: 5 } });
const server = useServer({
  env: { HOLDFAST_PLANS_FILE: plans, HOLDFAST_CLAMD: scanner.address, HOLDFAST_TRUSTED_PROXIES: '127.0.0.1,::1' },
});

/** An open bucket in a new workspace, whose object `a` has passed its scan. */
async function openBucket({ plan, ...object } = {}) {
  const workspace = await server.addWorkspace({ plan });
  const { s3 } = await connect(server, workspace.owner);
  const bucket = await bucketFor(server, s3, { workspace });
  await bucket.setPolicy(allow('s3:GetObject', `${bucket.Bucket}/*`));
  await bucket.put('a', { Body: 'hello', ...object });
  await server.settle();
  return { ...bucket, api: (...request) => workspace.owner.ok(...request) };
}

test('bytes are refused until they have passed their scan', async () => {
  const { put, read } = await openBucket();
  const scan = scanner.hold('slow');
  await put('slow');
  await scan.reached;
  expect(await read('slow')).toBe('403 AccessDenied');
  scan.release();
  await put('malware');
  await server.settle();
  expect([await read('slow'), await read('malware')]).toEqual(['200', '403 AccessDenied']);
});

test('a PDF is sanitised', async () => {
  const Body = pdfWith(['Text'], { catalog: '/OpenAction << /S /JavaScript /JS (PAYLOAD) >>' });
  const { url, post, linkOf } = await openBucket({ Body, ContentType: 'application/pdf' });
  expect(String(await bytesOf(fetch(url('a'))))).toContain('PAYLOAD');
  await post('settings', { body: { pdf_sanitize_enabled: true } });
  const sanitised = await bytesOf(fetch(url('a')));
  expect(String(sanitised)).toMatch(/^%PDF(?![\s\S]*PAYLOAD)/);
  expect(sanitised).toEqual(await bytesOf(fetch(await linkOf('a'))));
});

test('a picture comes through the public preset', async () => {
  const { url, post, api } = await openBucket({ Body: await picture() });
  await api('PUT', '/api/platform/transform-presets/small', { body: { w: 3 } });
  await post('settings', { body: { public_preset: 'small' } });
  expect((await sharp(await bytesOf(fetch(url('a')))).metadata()).width).toBe(3);
});

test('the country policy holds, and keeps objects out of shared caches', async () => {
  const { url, api } = await openBucket({ CacheControl: 'public, max-age=60' });
  await api('PUT', '/api/platform/delivery-policy', { body: { mode: 'allow', countries: ['DE'] } });
  const from = (country) => fetch(url('a'), { method: 'HEAD', headers: { 'CF-IPCountry': country } });
  const allowed = await from('DE');
  expect([allowed.status, allowed.headers.get('cache-control')]).toEqual([200, 'private, max-age=60']);
  expect((await from('FR')).status).toBe(403);
});

oneNodeTest("reads count toward the client's rate, the allowance and the file's analytics", async () => {
  const slowed = await openBucket({ plan: 'personal' });
  expect([await slowed.read('a'), await slowed.read('a'), await slowed.read('a')]).toEqual([
    '200',
    '200',
    '503 SlowDown',
  ]);
  const spent = await openBucket({ plan: 'pro' });
  expect([await spent.read('a'), await spent.read('a')]).toEqual(['200', '403 QuotaExceeded']);
  await server.advance(minute);
  const counted = [{ assetId: await slowed.idOf('a'), requests: 3, errors: 1, bandwidthBytes: 10 }];
  expect((await slowed.api('GET', '/api/analytics/objects')).items).toMatchObject(counted);
});
