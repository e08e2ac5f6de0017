import '../support/test-names.js';
import { readFile } from 'node:fs/promises';
import { Agent, request } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { describeWith, MiB, noise, sha256, useServer } from '../support/index.js';
import { freePort } from '../support/ports.js';
import { startCaddy, startNginx } from '../support/proxies.js';
import { connect, contentOf, newBucket, s3ClientFor, textOf, uploadParts } from '../support/s3.js';

const domain = 'files.test';
const deliveryDomain = 'pictures.customer.test';
const port = await freePort();
const [base, delivery, s3Url] = ['', 'cdn.', 's3.'].map((prefix) => `https://${prefix}${domain}:${port}`);
const server = useServer({
  env: {
    HOLDFAST_BASE_URL: base,
    HOLDFAST_DELIVERY_URL: delivery,
    HOLDFAST_S3_URL: s3Url,
    HOLDFAST_TRUSTED_PROXIES: '127.0.0.1',
  },
});
const site = () => ({
  domain,
  port,
  upstream: `127.0.0.1:${server.env.HOLDFAST_PORT}`,
  deliveryUpstream: `127.0.0.1:${server.env.HOLDFAST_DELIVERY_PORT}`,
  otherNames: [deliveryDomain],
});
const addressChecks = ['API address', 'Delivery address', 'S3 address', 'Upload and download'];

async function doctor({ authority } = {}) {
  const NODE_OPTIONS = `--import=${new URL('../support/test-names.js', import.meta.url)}`;
  const { code, stdout } = await server.cli(['doctor', '--json'], { NODE_OPTIONS, NODE_EXTRA_CA_CERTS: authority });
  const findings = JSON.parse(stdout).findings.filter(({ name }) => /address|^Upload/.test(name));
  return { code, lines: findings.map(({ status, name, detail }) => `${status} ${name}: ${detail}`) };
}

beforeAll(async () => {
  await server.workspace.api.ok('POST', '/api/platform/domains', { body: { hostname: deliveryDomain } });
  await server.sql(`update delivery_domains set verified_at = ${server.now()}`);
});

for (const [program, startProxy] of Object.entries({ nginx: startNginx, caddy: startCaddy })) {
  describeWith([program, 'openssl'], `behind ${program}, as deploy/ sets it up`, () => {
    let [proxy, agent, key, s3, Bucket] = [];
    const clientAt = (endpoint) => s3ClientFor(server, { ...key, endpoint }, { requestHandler: { httpsAgent: agent } });
    const visit = (url, headers) =>
      new Promise((resolve, reject) => {
        const read = async (answer) => resolve({ status: answer.statusCode, text: String(await buffer(answer)) });
        request(url, { agent, headers }, read).on('error', reject).end();
      });

    beforeAll(async () => {
      proxy = await startProxy(site());
      agent = new Agent({ ca: await readFile(proxy.authority) });
      ({ key } = await connect(server));
      s3 = clientAt(s3Url);
      Bucket = await newBucket(s3);
    });
    afterAll(() => proxy?.stop());

    test('signatures hold for awkward keys and metadata, for HEAD and ranges, on both S3 addresses', async () => {
      for (const client of [s3, clientAt(`${base}/s3`)]) {
        const object = { Bucket, Key: 'a b/ü+%2F&=?#;.txt' };
        const Metadata = { with_underscore: '1', 'with.dot': '2' };
        await client.putObject({ ...object, Body: 'signed', Metadata });
        expect(await client.headObject(object)).toMatchObject({ ContentLength: 6, Metadata });
        expect(await textOf(client.getObject({ ...object, Range: 'bytes=1-3' }))).toBe('ign');
        expect((await client.listObjectsV2({ Bucket, Prefix: 'a b/ü+' })).Contents).toMatchObject([
          { Key: object.Key },
        ]);
      }
    });

    test('a large upload, one in parts and a packed one come back as they were sent', async () => {
      const large = noise(128 * MiB);
      const packed = gzipSync('packed');
      const parts = [large.subarray(0, 5 * MiB), packed];
      await s3.putObject({ Bucket, Key: 'large', Body: large });
      await s3.putObject({ Bucket, Key: 'packed', Body: packed, ContentEncoding: 'gzip' });
      await s3.completeMultipartUpload(await uploadParts(s3, { Bucket, Key: 'parts' }, parts));
      for (const [Key, bytes] of Object.entries({ large, packed, parts: Buffer.concat(parts) })) {
        expect(sha256(await contentOf(s3.getObject({ Bucket, Key }))), Key).toBe(sha256(bytes));
      }
    });

    test('links work on the delivery host and a verified domain, and no visitor names their own country', async () => {
      const { api, owner } = server.workspace;
      const slug = `links-${program}`;
      const bucket = await server.workspace.addBucket({ slug });
      await s3.putObject({ Bucket: slug, Key: 'a.txt', Body: 'linked' });
      const { objectAssetId } = await api.ok('GET', `/api/assets/${bucket}/objects/stat`, { query: { key: 'a.txt' } });
      const path = `/a/${objectAssetId}`;
      for (const origin of [delivery, `https://${deliveryDomain}:${port}`]) {
        expect(await visit(origin + path)).toEqual({ status: 200, text: 'linked' });
      }
      await expect(visit(`https://unverified.test:${port}${path}`)).rejects.toThrow(/alert|altnames/);

      const setPolicy = (body) => owner.ok('PUT', '/api/platform/delivery-policy', { body });
      await setPolicy({ mode: 'allow', countries: ['DE'] });
      onTestFinished(() => setPolicy({ mode: 'all', countries: [] }));
      const headers = { 'CF-IPCountry': 'DE' };
      expect((await fetch(server.deliveryUrl + path, { headers })).status).toBe(200);
      expect((await visit(delivery + path, headers)).status).toBe(451);
    });

    test('holdfast doctor finds nothing wrong, and leaves nothing behind', async () => {
      const { lines } = await doctor(proxy);
      expect(lines).toEqual(addressChecks.map((name) => expect.stringMatching(`^ok ${name}`)));
      expect(await server.sql(`select id from blobs where size = ${16 * MiB} and state != 'deleting'`)).toEqual([]);
    });
  });
}

describeWith(['nginx', 'openssl'], 'holdfast doctor names what a proxy breaks', () => {
  async function diagnose(...replacements) {
    const edit = (text) => replacements.reduce((edited, [from, to]) => edited.replace(from, to), text);
    const proxy = await startNginx({ ...site(), edit });
    onTestFinished(proxy.stop);
    const { code, lines } = await doctor(proxy);
    expect(code).toBe(1);
    return lines.join('\n');
  }

  test('a body cap, and forwarding headers from an address that is not trusted', async () => {
    const report = await diagnose(['body_size 0', 'body_size 3m'], ['proxy_cache off', 'proxy_bind 127.0.0.9']);
    expect(report).toContain('problem S3 address: the proxy caps request bodies at 3 MiB');
    expect(report).toMatch(/^problem Upload and download: .*caps request bodies/m);
    expect(report).toMatch(/^problem API address: .*add 127\.0\.0\.9 to HOLDFAST_TRUSTED_PROXIES/m);
  });

  test("a rewritten Host, and a visitor's own forwarding header passed on", async () => {
    const report = await diagnose(
      ['proxy_set_header Host $http_host;', ''],
      [/proxy_set_header X-Forwarded-For.*/, ''],
    );
    expect(report).toContain(
      `problem Delivery address: the proxy rewrites Host from cdn.${domain}:${port} to holdfast`,
    );
    expect(report).toMatch(/^problem API address: .*anyone can claim any address/m);
  });

  test('no proxy where the addresses point, and no server at all', async () => {
    expect((await doctor()).lines[0]).toMatch(`problem API address: cannot reach ${base}: connect ECONNREFUSED`);
    await server.halt();
    expect((await doctor()).lines).toEqual([expect.stringMatching(/^off Public addresses: no server answers/)]);
  });
});
