import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { malware, startClamd } from '../support/clamd.js';
import { atOnce, behindProxy, newClient, refusal, tally } from '../support/clients.js';
import { collectingWorkspace, unzip } from '../support/collections.js';
import {
  bytesOf,
  describeWith,
  hour,
  KiB,
  minute,
  noise,
  password,
  picture,
  sha256,
  useServer,
} from '../support/index.js';
import { ahead, statusAt, statusOf, textAt } from '../support/intake.js';
import { pdfWith } from '../support/pdf.js';
import { inspect } from '../support/pictures.js';
import { usePlansFile } from '../support/plans-file.js';

const plans = usePlansFile({ pro: { deliveryBytesPerMonth: 1500 } });

const server = useServer({
  env: { ...behindProxy, HOLDFAST_PLANS_FILE: plans, HOLDFAST_ENCRYPTION_KEY: 'ab'.repeat(32) },
});
let space;
beforeEach(async () => {
  space = await collectingWorkspace(server, { name: 'Corner Café' });
});

const everyRoute = (kit, item, access) =>
  Promise.all(
    [kit.link, item.preview, item.download, kit.archive].map((url) => server.anonymous.get(url, { query: { access } })),
  );
const open = { 200: 2, 307: 2 };
const encrypt = ({ owner, id }) => owner.ok('POST', `/api/orgs/${id}/encryption`, { query: { enabled: true } });
const inertness = ({ headers }) => [headers.get('content-security-policy'), headers.get('x-content-type-options')];

test('a portal shows even private files through links that soon end, and a private one is unknown', async () => {
  const kit = await space.addCollection();
  const bucket = await space.addBucket({ isPrivate: true });
  const png = await picture({ width: 900 });
  const item = await kit.add('logo.png', png, { bucket });
  const text = await kit.add('a.txt');
  expect((await kit.visit()).body).toMatchObject({
    viewCount: 1,
    itemCount: 2,
    branding: { name: 'Corner Café', logoUrl: null, accentColor: '#0b7268', showServiceBranding: true },
  });
  const preview = await fetch(item.preview);
  const download = await fetch(item.download);
  expect([preview, download].map(({ headers }) => headers.get('content-disposition'))).toEqual([
    'inline; filename="logo.png"',
    'attachment; filename="logo.png"',
  ]);
  expect([await bytesOf(preview), await bytesOf(download)]).toEqual([png, png]);
  expect(await inspect(await bytesOf(fetch(`${item.preview}?thumbnail=true`)))).toMatchObject({ width: 480 });
  expect(await statusAt(`${text.preview}?thumbnail=true`)).toBe(415);
  expect(await statusOf(kit.unlock(password))).toBe(401);
  await server.advance(5 * minute);
  expect(await statusAt(download.url)).toBe(403);

  await kit.change({ accessMode: 'private' });
  expect(tally([...(await everyRoute(kit, item)), await kit.unlock(password), await fetch(kit.url)])).toEqual({
    404: 6,
  });
  expect(await statusOf(server.anonymous.get('/api/public/collections/unknown'))).toBe(404);
});

test.each(['public', 'password', 'expiring'])(
  'a %s collection ends at its expiry, and can be reopened',
  async (accessMode) => {
    const lock = accessMode === 'password' ? { password } : {};
    const kit = await space.addCollection({ accessMode, ...lock, expiresAt: ahead(server, 4 * minute) });
    const item = await kit.add('a.txt');
    const { accessToken } = (await kit.unlock(password)).body;
    const before = await everyRoute(kit, item, accessToken);
    expect(tally(before)).toEqual(open);
    await server.advance(4 * minute);
    const after = [...(await everyRoute(kit, item, accessToken)), await kit.unlock(password), await fetch(kit.url)];
    expect([tally(after), await statusAt(before[1].headers.get('location'))]).toEqual([{ 410: 6 }, 403]);
    await kit.change({ name: 'Still editable' });
    await kit.change({ expiresAt: null });
    expect(tally(await everyRoute(kit, item, accessToken))).toEqual(open);
  },
);

test('a token opens one collection for an hour, until the password changes', async () => {
  const locked = { accessMode: 'password', password };
  const kit = await space.addCollection(locked);
  const other = await space.addCollection(locked);
  const item = await kit.add('a.txt');
  const tokenFor = async (collection, given = password) => (await collection.unlock(given)).body.accessToken;
  const expectLocked = async (token) =>
    expect(await everyRoute(kit, item, token)).toMatchObject(
      Array(4).fill(refusal(401, 'collection_password_required')),
    );

  expect([await kit.unlock('wrong'), await kit.unlock(password)]).toMatchObject([
    { status: 401 },
    { body: { expiresIn: 3600 } },
  ]);
  const token = await tokenFor(kit);
  for (const wrong of [undefined, password, `9${token}`, await tokenFor(other)]) await expectLocked(wrong);
  expect(await kit.analytics()).toEqual({ viewCount: 0, downloadCount: 0, days: [] });
  await kit.change({ name: 'Renamed' });
  await server.advance(50 * minute);
  expect(tally(await everyRoute(kit, item, token))).toEqual(open);

  await kit.change({ password: 'another password' });
  await expectLocked(token);
  expect(await statusOf(kit.unlock(password))).toBe(401);
  const next = await tokenFor(kit, 'another password');
  expect(tally(await everyRoute(kit, item, next))).toEqual(open);
  await server.advance(hour);
  await expectLocked(next);
});

test('right passwords are not counted', async () => {
  const kit = await space.addCollection({ accessMode: 'password', password });
  const office = newClient();
  expect(tally(await atOnce(21, () => kit.unlock(password, office)))).toEqual({ 200: 21 });
});

test('guesses are limited for each client, even when sent together', async () => {
  const kit = await space.addCollection({ accessMode: 'password', password });
  const guesser = newClient();
  expect(tally(await atOnce(23, (index) => kit.unlock(`guess ${index}`, guesser)))).toEqual({
    401: 20,
    rate_limit_exceeded: 3,
  });
  expect([await statusOf(kit.unlock(password, guesser)), await statusOf(kit.unlock(password, newClient()))]).toEqual([
    429, 200,
  ]);
  await server.advance(10 * minute);
  expect(await statusOf(kit.unlock(password, guesser))).toBe(200);
});

test('the head of the page feeds link previews, escaped, and tells nothing behind a password', async () => {
  const kit = await space.addCollection({ name: '</title><b>Kit', description: '"><script>', brandName: '<i>Acme' });
  await kit.add('a.txt');
  const cover = await kit.add('b.png', await picture());
  const page = async () => {
    const response = await fetch(kit.url);
    return { html: await response.text(), robots: response.headers.get('x-robots-tag') };
  };
  const { html, robots } = await page();
  expect(robots).toContain('noindex');
  expect(html).toContain('property="og:title" content="&#60;/title&#62;&#60;b&#62;Kit"');
  expect(html).toContain(`property="og:image" content="${cover.preview}?thumbnail=true"`);
  expect(html).not.toMatch(/<b>|<i>|<script>/);
  await kit.change({ noindex: false });
  expect(await page()).toEqual({ robots: null, html: expect.not.stringContaining('noindex') });
  await kit.change({ accessMode: 'password', password });
  expect(await page()).toEqual({ robots, html: expect.not.stringMatching(/Kit|og:image|og:description/) });
});

test('ranges are exact, and an encrypted file is streamed where it cannot run', async () => {
  const kit = await space.addCollection();
  const bytes = noise(200 * KiB);
  const plain = await kit.add('plain.bin', bytes);
  await encrypt(space);
  const sealed = await kit.add('sealed.bin', bytes);
  for (const url of [plain.preview, plain.download, sealed.preview, sealed.download]) {
    const get = (range) => fetch(url, { headers: { Range: `bytes=${range}` } });
    for (const [range, ...slice] of [
      ['0-1', 0, 2],
      ['65530-65545', 65_530, 65_546],
      ['5-', 5],
      ['-5', -5],
    ]) {
      const response = await get(range);
      expect([response.status, sha256(await bytesOf(response))]).toEqual([206, sha256(bytes.subarray(...slice))]);
    }
    expect(await statusOf(get(`${bytes.length}-`))).toBe(416);
  }
  const html = await kit.add('page.html', '<!doctype html><script>alert(1)</script>');
  for (const url of [html.preview, html.download, sealed.preview]) {
    const response = await fetch(url, { redirect: 'manual' });
    expect([response.status, ...inertness(response)]).toEqual([200, 'sandbox', 'nosniff']);
  }
  expect((await fetch(`${sealed.preview}?redirect=true`)).url).toContain(server.deliveryUrl);
});

test('the ZIP holds each item in order, under a name that neither climbs nor collides', async () => {
  const kit = await space.addCollection({ name: 'Été/2030' });
  const bytes = noise(3000 * KiB);
  expect(await unzip(await bytesOf(fetch(kit.archive)))).toEqual([]);
  for (const key of ['a/Logo.txt', 'b/logo.txt', 'logo (2).txt', 'C:évil?.txt', 'nul.txt']) await kit.add(key);
  await encrypt(space);
  await kit.add('写真.bin', bytes);
  const response = await fetch(kit.archive);
  const zip = await bytesOf(response);
  expect(inertness(response)).toEqual(['sandbox', 'nosniff']);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'application/zip',
    'content-length': String(zip.length),
    'content-disposition': expect.stringMatching(/^attachment; filename="Ete_2030.zip"/),
  });
  expect((await unzip(zip)).map(([name, content]) => [name, content.equals(bytes) || String(content)])).toEqual([
    ['Logo.txt', 'a/Logo.txt'],
    ['logo (2).txt', 'b/logo.txt'],
    ['logo (2) (2).txt', 'logo (2).txt'],
    ['C_évil_.txt', 'C:évil?.txt'],
    ['_nul.txt', 'nul.txt'],
    ['写真.bin', true],
  ]);
  await (await fetch(kit.archive)).body.cancel();
  expect([await statusAt(kit.archive), server.log]).toEqual([200, expect.not.stringContaining('"level":"error"')]);
});

test('a bucket that sanitises PDFs does so on every way out', async () => {
  const kit = await space.addCollection();
  const bucket = await space.addBucket({ settings: { pdf_sanitize_enabled: true } });
  const pdf = pdfWith(['Figures'], { catalog: '/OpenAction << /S /JavaScript /JS (PAYLOAD) >>' });
  const plain = await kit.add('plain.pdf', pdf, { bucket });
  await encrypt(space);
  const sealed = await kit.add('sealed.pdf', pdf, { bucket });
  const copies = (await unzip(await bytesOf(fetch(kit.archive)))).map(([, content]) => content);
  for (const [index, { preview, download }] of [plain, sealed].entries()) {
    expect(String(copies[index])).toMatch(/^%PDF/);
    expect(String(copies[index])).not.toContain('PAYLOAD');
    for (const url of [preview, download]) expect(await bytesOf(fetch(url))).toEqual(copies[index]);
  }
  await kit.add('broken.pdf', '%PDF-1.7\nPAYLOAD', { bucket });
  expect(await server.anonymous.get(kit.archive)).toMatchObject(
    refusal(422, 'pdf_sanitize_failed', { message: expect.stringContaining('broken.pdf') }),
  );
});

test('the country policy covers previews, downloads and the ZIP', async () => {
  const kit = await space.addCollection();
  const item = await kit.add('a.txt');
  await space.api.ok('PUT', '/api/platform/delivery-policy', { body: { mode: 'allow', countries: ['DE'] } });
  const from = (country) =>
    Promise.all(
      [item.preview, item.download, kit.archive].map((url) => fetch(url, { headers: { 'CF-IPCountry': country } })),
    );
  expect([tally(await from('FR')), (await kit.analytics()).downloadCount]).toEqual([{ 451: 3 }, 0]);
  expect(tally(await from('DE'))).toEqual({ 200: 3 });
});

test.each([
  ['a preview', false, ({ preview }) => preview],
  ['an encrypted download', true, ({ download }) => download],
  ['the ZIP', false, (_item, { archive }) => archive],
])('%s uses up the delivery allowance', async (_name, encrypted, urlOf) => {
  const metered = await collectingWorkspace(server, { plan: 'pro' });
  if (encrypted) await encrypt(metered);
  const kit = await metered.addCollection();
  const item = await kit.add('a.bin', noise(2000));
  const { length: usage } = await bytesOf(fetch(urlOf(item, kit)));
  await server.settle();
  const refused = refusal(429, 'delivery_quota_exceeded', { usage });
  expect(await everyRoute(kit, item)).toMatchObject([{ status: 200 }, refused, refused, refused]);
});

describeWith(['clamd'], 'with scanning', () => {
  test('what is infected or not yet scanned is neither shown nor served', async () => {
    const clamd = await startClamd();
    onTestFinished(() => clamd.stop());
    await server.restart({ env: { HOLDFAST_CLAMD: clamd.address } });
    const kit = await space.addCollection();
    await kit.add('clean.txt');
    const infected = await kit.add('infected.txt', malware);
    await server.settle();
    await clamd.halt();
    const waiting = await kit.add('waiting.txt');
    expect((await kit.read()).items.map(({ hiddenReason }) => hiddenReason)).toEqual([null, 'not_clean', 'not_clean']);
    expect(await kit.shown()).toEqual(['clean.txt']);
    expect((await unzip(await bytesOf(fetch(kit.archive)))).map(([name]) => name)).toEqual(['clean.txt']);
    for (const { preview, download } of [infected, waiting]) {
      expect([await statusAt(preview), await statusAt(download)]).toEqual([409, 409]);
    }
    await clamd.resume();
    await server.advance(hour);
    expect(await textAt(waiting.download)).toBe('waiting.txt');
  });
});
