// Opens what each released format stored. docs/releasing.md says how the fixtures are made.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { extract } from 'tar';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { verifyWebhook } from '../../dist/sdk/index.js';
import { root } from '../support/find-program.js';
import { bytesOf, day, minute, password, sha256 } from '../support/index.js';
import { startReceiver } from '../support/receiver.js';
import { s3ClientFor, textOf } from '../support/s3.js';
import { TestServer } from '../support/server.js';

const released = join(root, 'test/released');
const lead = 4 * minute;
const postgresUrl = inject('postgresUrl');
const formats = (await readdir(released)).filter((name) => name.startsWith('format-'));
const cases = await Promise.all(
  formats.flatMap((format) =>
    (postgresUrl ? ['backup'] : ['data', 'backup']).map(async (kind) => ({
      format,
      kind,
      expected: JSON.parse(await readFile(join(released, format, 'expected.json'), 'utf8')),
    })),
  ),
);

/** Starts on a fixture, about when that was made. */
class UpgradedServer extends TestServer {
  constructor(fixture) {
    super();
    this.fixture = fixture;
  }

  async launch() {
    const { format, kind, expected } = this.fixture;
    await extract({ file: join(released, format, `${kind}.tar.gz`), cwd: this.folder });
    if (postgresUrl)
      this.env.HOLDFAST_SECRET_KEY = (await readFile(join(this.folder, 'backup/secret.key'), 'utf8')).trim();
    if (kind === 'backup') {
      const { code, stderr } = await this.cli(['restore', 'backup']);
      expect(code, stderr).toBe(0);
    }
    // A little early, so that the webhook's retry is not due until it has a receiver.
    this.clockOffset = expected.madeAt - lead - Date.now();
    await super.launch();
  }
}

describe.each(cases)('the $kind of $format', ({ format, kind, expected }) => {
  const server = new UpgradedServer({ format, kind, expected });
  let receiver;
  let api;
  let owner;
  // A client for each call: it would take its next clock from an answer's Date, which is the machine's.
  const s3 = () => s3ClientFor(server, { ...expected.s3Key, endpoint: server.s3Url });
  const textAt = async (assetId) => (await fetch(`${server.deliveryUrl}/a/${assetId}`)).text();
  const textOfKey = async (key) =>
    textAt((await api.ok('GET', `/api/assets/${expected.bucket}/objects/stat`, { query: { key } })).objectAssetId);

  beforeAll(async () => {
    receiver = await startReceiver();
    const env = { HOLDFAST_ENCRYPTION_KEY: expected.encryptionKey, HOLDFAST_ALLOW_HOSTS: receiver.host };
    await server.start({ postgresUrl, operator: false, env });
    api = server.anonymous.with({ 'X-API-Key': expected.apiKey });
    // A webhook's URL is stored encrypted, so the old one borrows that of a new one.
    const body = { url: receiver.urlOf('/hook'), events: ['migration.completed'] };
    const { id } = await api.ok('POST', '/api/platform/webhooks', { body });
    await server.sql(`update webhooks set url = (select url from webhooks where id = '${id}')`);
    await api.ok('DELETE', `/api/platform/webhooks/${id}`);
    await server.advance(lead);
    owner = server.anonymous.with({ Authorization: expected.session, 'X-Workspace-Id': expected.workspaceId });
  });
  afterAll(async () => {
    receiver?.stop();
    await server.stop();
  });

  test('answers as its release did', async () => {
    for (const [path, answer] of Object.entries(expected.reads)) {
      // The choice of events may grow; every other list is stored data.
      const offered = answer.availableEvents && { availableEvents: expect.arrayContaining(answer.availableEvents) };
      expect(await owner.ok('GET', path), path).toMatchObject(offered ? { ...answer, ...offered } : answer);
    }
  });

  test('serves the same bytes at every link, and refuses the same', async () => {
    for (const [path, answer] of Object.entries(expected.links)) {
      const response = await fetch(server.deliveryUrl + path);
      const body = { type: response.headers.get('content-type'), sha256: sha256(await bytesOf(response)) };
      expect(response.ok ? body : { status: response.status }, path).toEqual(answer);
    }
    expect((await server.cli(['verify'])).code).toBe(0);
  });

  test('opens nothing that was closed', async () => {
    for (const path of ['synced/meta.txt', 'vault/secret.txt', 'synced']) {
      expect((await fetch(`${server.s3Url}/${path}`)).status).toBe(403);
    }
    await s3().putObject({ Bucket: 'synced', Key: 'trashed.txt', Body: 'another file' });
    expect((await fetch(`${server.deliveryUrl}/a/${expected.trashedId}`)).status).toBe(404);
  });

  test('keeps its passwords and keys, with their rights', async () => {
    await server.anonymous.ok('POST', '/api/auth/login', { body: { email: expected.email, password } });
    const unlock = (given) =>
      server.anonymous.post(`${expected.lockedCollection}/unlock`, { body: { password: given } });
    expect([(await unlock('open sesame')).status, (await unlock('wrong')).status]).toEqual([200, 401]);
    const reader = server.anonymous.with({ 'X-API-Key': expected.readKey });
    await reader.ok('GET', '/api/trash');
    expect((await reader.delete('/api/trash')).status).toBe(403);
    const object = await s3().getObject({ Bucket: 'synced', Key: 'meta.txt' });
    expect(object).toMatchObject({ Metadata: { mtime: '1' }, CacheControl: 'no-cache' });
    expect(await textOf(object)).toBe('from S3');
  });

  test('finishes the uploads that were under way', async () => {
    await server.advance(minute);
    expect(await textOfKey('accepted.txt')).toBe('accepted');

    await s3().completeMultipartUpload(expected.openMultipart);
    expect(await textOf(s3().getObject({ Bucket: 'synced', Key: 'open.txt' }))).toBe('waiting part');

    const { pathname, search } = new URL(expected.tus.tusUrl);
    const headers = {
      'Tus-Resumable': '1.0.0',
      'Upload-Offset': '4',
      'Content-Type': 'application/offset+octet-stream',
    };
    const resumed = await fetch(server.deliveryUrl + pathname + search, { method: 'PATCH', headers, body: 'done' });
    expect(resumed.status, await resumed.text()).toBe(204);
    await api.ok('POST', `/api/upload-sessions/${expected.tus.id}/complete`);
    await server.settle();
    expect(await textOfKey('resumed.txt')).toBe('halfdone');
  });

  test('sends the webhook that was waiting, signed with the same secret', async () => {
    await server.advance(minute);
    const { body, headers } = receiver.at('/hook').find(({ json }) => json.data.metadata.key === 'announced.txt');
    expect(
      (
        await verifyWebhook({
          secret: expected.webhook.secret,
          body,
          headers,
          toleranceSeconds: Number.POSITIVE_INFINITY,
        })
      ).type,
    ).toBe('asset.revision.published');
  });

  test('publishes what waited for review, and what was scheduled', async () => {
    for (const { path, body = {}, text, assetId } of expected.approvals) {
      const approved = await owner.ok('POST', path, { body });
      expect(await textAt(assetId ?? approved.assetId)).toBe(text);
    }
    expect(await textAt(expected.scheduledId)).toBe('first');
    await server.advance(day / 2);
    expect(await textAt(expected.scheduledId)).toBe('second');
  });
});
