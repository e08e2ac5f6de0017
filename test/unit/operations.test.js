import { describe, expect, test } from 'vitest';
import { transferBytes } from '../../dist/sdk/uploads/transfer.js';
import { identityOf } from '../../dist/server/features/core/sso/identity.js';
import { WaitingLocker } from '../../dist/server/features/library/tus/locker.js';
import { maskTokens } from '../../dist/server/http/access-log.js';
import { openTransport } from '../../dist/server/platform/mail/transport.js';
import { loadSettings } from '../../dist/server/settings/index.js';

test("the ports that Kubernetes sets for a Service count as unset, and other settings' values do not", () => {
  const link = 'tcp://10.96.0.7:80';
  expect(loadSettings({ HOLDFAST_PORT: link, HOLDFAST_S3_PORT: link })).toMatchObject({ port: 8080, s3Port: 8082 });
  expect(() => loadSettings({ HOLDFAST_DATABASE_URL: link })).toThrow('HOLDFAST_DATABASE_URL');
});

test("mail servers are greeted with the base URL's host, unless the URL names another", async () => {
  const greeting = async (smtpUrl, baseUrl) => (await openTransport(smtpUrl, baseUrl)).transporter.options.name;
  expect(await greeting('smtp://mail:587', 'https://files.example.com')).toBe('files.example.com');
  expect(await greeting('smtp://mail:587', 'http://192.0.2.1:8080')).toBe('[192.0.2.1]');
  expect(await greeting('smtp://mail:587?name=out.example.com', 'https://files.example.com')).toBe('out.example.com');
});

describe('single sign-on', () => {
  const row = { email_domains: 'example.com gmail.com', trust_email: 0 };
  const signIn = (claims) => () =>
    identityOf(row, {
      iss: 'https://accounts.google.com',
      sub: '1',
      email: 'a@example.com',
      email_verified: true,
      ...claims,
    });

  test("with Google takes only an organisation's own accounts, and Gmail's", () => {
    expect(signIn({})).toThrow('a personal Google account');
    expect(signIn({ hd: 'other.example' })).toThrow('belongs to other.example');
    expect(signIn({ hd: 'example.com' })().email).toBe('a@example.com');
    expect(signIn({ email: 'a@gmail.com' })().email).toBe('a@gmail.com');
  });

  test('with Authentik names the scope mapping', () => {
    expect(signIn({ iss: 'https://id.example.com/application/o/files/', email_verified: false })).toThrow(
      'scope mapping',
    );
  });
});

test('a request that waits for an upload asks its holder once, and then takes its turn', async () => {
  const locker = new WaitingLocker();
  const { signal } = new AbortController();
  const steps = [];
  const holder = locker.newLock('upload');
  await holder.lock(signal, () => void steps.push('asked'));
  const waiting = locker
    .newLock('upload')
    .lock(signal, () => {})
    .then(() => steps.push('taken'));
  for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
  expect(steps).toEqual(['asked']);
  await holder.unlock();
  await waiting;
  expect(steps).toEqual(['asked', 'taken']);
});

test('the SDK waits for a join without using up its retries', async () => {
  const size = 16 * 2 ** 20 + 1;
  const joining = { status: 503, headers: { 'X-Error-Code': 'upload_joining', 'Retry-After': '0' } };
  const at = (offset) => ({ status: 200, headers: { 'Upload-Offset': offset } });
  const answers = [at(size - 1), ...Array(20).fill(joining), at(size)];
  const client = { retry: { retries: 0 }, fetch: async () => new Response(null, answers.shift()) };
  const source = { size, read: async () => new Uint8Array(1) };
  await transferBytes(client, { source, to: { tusUrl: 'http://localhost/tus' }, onSent() {} });
  expect(answers).toEqual([]);
});

test.each([
  [
    '/a/0b0e7c62-3b5e-4f4e-9a55-6f0c8d6d2a11?w=200&token=Secret1',
    '/a/0b0e7c62-3b5e-4f4e-9a55-6f0c8d6d2a11?w=200&token=***',
  ],
  ['/b/brand/Logo%202.png?X-Amz-Signature=abc&download', '/b/brand/Logo%202.png?X-Amz-Signature=***&download'],
  ['/api/public/replace/Xq3_vT9kLm2-Secret/upload', '/api/public/replace/***/upload'],
  [`/t/${'a'.repeat(43)}?${'b'.repeat(43)}`, '/t/***?***'],
])('the access log shows %s without its tokens', (url, shown) => {
  expect(maskTokens(url, false)).toBe(shown);
});
