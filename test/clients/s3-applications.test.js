// The clients that applications and their set-up scripts use, on a server that was started as MinIO would be.
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createPresignedPost } from '@aws-sdk/s3-presigned-post';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { root } from '../support/find-program.js';
import { describeWith, useServer } from '../support/index.js';
import { fetchOutcome, newBucket, s3ClientFor, shownAt } from '../support/s3.js';
import { s3Runner } from '../support/s3-runner.js';

const key = { accessKeyId: 'minioadmin', secretAccessKey: 'minioadmin' };
const server = useServer({
  operator: false,
  env: { HOLDFAST_S3_ACCESS_KEY: key.accessKeyId, HOLDFAST_S3_SECRET_KEY: key.secretAccessKey },
});
const runner = (...args) => s3Runner(server, () => key, ...args);
let s3;
let file;

beforeAll(async () => {
  s3 = s3ClientFor(server, { ...key, endpoint: server.s3Url });
  file = join(server.folder, 'a.txt');
  await writeFile(file, 'content');
});

describeWith(['python3'], 'boto3', () => {
  // Debian installs boto3 for its own Python, which need not be the first on the path.
  const python = runner('/usr/bin/python3', () => [join(root, 'test/support/boto3-client.py'), server.s3Url]);

  test('keeps versions, and signs URLs and forms with version 2 and 4', async () => {
    const Bucket = await newBucket(s3);
    const { sizes, current, getUrl, putUrl, forms } = JSON.parse(await python(Bucket));
    expect([sizes, current]).toEqual([[null, 6, 5], 'second']);
    expect(getUrl).toContain('AWSAccessKeyId=');
    const old = await fetch(getUrl);
    expect([await old.text(), old.headers.get('content-type')]).toEqual(['first', 'text/csv']);
    const put = (type) => fetchOutcome(putUrl, { method: 'PUT', body: 'put', headers: { 'content-type': type } });
    expect([await put('text/plain'), await put('text/csv')]).toEqual(['200', '403 SignatureDoesNotMatch']);

    for (const [index, { url, fields }] of forms.entries()) {
      const send = (content) => {
        const body = new FormData();
        for (const [name, value] of Object.entries(fields)) body.append(name, value);
        body.append('file', new Blob([content]), `${index}.txt`);
        return fetchOutcome(url, { method: 'POST', body });
      };
      expect([await send('fits'), await send('too long')]).toEqual(['204', '400 EntityTooLarge']);
      expect(await shownAt(`${server.s3Url}/${Bucket}/forms/${index}.txt`)).toBe('fits');
    }
  });
});

describeWith(['aws'], "the AWS CLI's s3api", () => {
  const aws = runner('aws', () => ['--endpoint-url', server.s3Url, 's3api']);

  test('sets versioning and lifecycle rules, writes a public object, and lists and deletes its version', async () => {
    const Bucket = await newBucket(s3);
    const s3api = async (command, ...args) => JSON.parse((await aws(command, '--bucket', Bucket, ...args)) || '{}');
    const Rules = [{ ID: 'old', Status: 'Enabled', Filter: { Prefix: 'a' }, Expiration: { Days: 3 } }];
    await s3api('put-bucket-versioning', '--versioning-configuration', 'Status=Enabled');
    await s3api('put-bucket-lifecycle-configuration', '--lifecycle-configuration', JSON.stringify({ Rules }));
    const { VersionId, Expiration } = await s3api('put-object', '--key=a', '--body', file, '--acl=public-read');
    expect([await shownAt(`${server.s3Url}/${Bucket}/a`), Expiration]).toEqual([
      'content',
      expect.stringContaining('"old"'),
    ]);
    expect((await s3api('list-object-versions')).Versions).toMatchObject([{ Key: 'a', VersionId, IsLatest: true }]);
    await s3api('delete-object', '--key=a', '--version-id', VersionId);
    await s3.deleteBucket({ Bucket });
  });
});

describeWith(['mc'], "MinIO's mc", () => {
  const mc = runner(
    'mc',
    () => ['--quiet', '--no-color'],
    () => ({ MC_UPDATE: 'off' }),
  );

  beforeAll(() => mc('alias', 'set', 'hf', server.s3Url, key.accessKeyId, key.secretAccessKey));

  test("does what a Compose file's set-up container does", async () => {
    await mc('ready', 'hf');
    for (let run = 0; run < 2; run++) await mc('mb', '--ignore-existing', 'hf/site');
    for (const name of ['a.txt', 'open/a.txt']) await mc('cp', file, `hf/site/${name}`);
    const read = () => Promise.all(['a.txt', 'open/a.txt'].map((name) => shownAt(`${server.s3Url}/site/${name}`)));
    await mc('anonymous', 'set', 'download', 'hf/site/open');
    expect(await read()).toEqual([403, 'content']);
    await mc('anonymous', 'set', 'download', 'hf/site');
    expect([await read(), await mc('anonymous', 'get', 'hf/site')]).toEqual([
      ['content', 'content'],
      expect.stringContaining('`download`'),
    ]);
    await expect(mc('anonymous', 'set', 'public', 'hf/site')).rejects.toThrow(/s3:\w+ is not supported/);
    await mc('anonymous', 'set', 'none', 'hf/site');
    expect((await read())[0]).toBe(403);
  });

  test('keeps versions, undoes a delete, and sets tags and rules', async () => {
    await mc('mb', '--with-versioning', 'hf/kept');
    await mc('cp', '--tags=n=1', file, 'hf/kept/a.txt');
    await mc('rm', 'hf/kept/a.txt');
    expect(await mc('ls', '--versions', 'hf/kept')).toMatch(/v2 DEL a.txt\n.* v1 PUT a.txt$/);
    await mc('undo', 'hf/kept/a.txt');
    expect([await mc('cat', 'hf/kept/a.txt'), await mc('tag', 'list', 'hf/kept/a.txt')]).toEqual([
      'content',
      expect.stringMatching(/n +: 1/),
    ]);
    await mc('ilm', 'rule', 'add', '--expire-days=30', '--prefix=tmp/', 'hf/kept');
    await mc('ilm', 'rule', 'add', '--noncurrent-expire-days=7', '--expire-delete-marker', 'hf/kept');
    expect((await s3.getBucketLifecycleConfiguration({ Bucket: 'kept' })).Rules).toMatchObject([
      { Filter: { Prefix: 'tmp/' }, Expiration: { Days: 30 } },
      { NoncurrentVersionExpiration: { NoncurrentDays: 7 }, Expiration: { ExpiredObjectDeleteMarker: true } },
    ]);
    await mc('rb', '--force', 'hf/kept');
    await expect(s3.headBucket({ Bucket: 'kept' })).rejects.toMatchObject({ name: 'NotFound' });
  });
});

describeWith(['chromium'], 'a page on another origin', () => {
  const chromium = useBrowser();

  test("uploads by the AWS SDK's form, and reads answers as far as the bucket's CORS rules allow", async () => {
    const site = createServer((_request, response) => response.end()).listen(0, '127.0.0.1');
    await once(site, 'listening');
    onTestFinished(() => site.close());
    const origin = `http://127.0.0.1:${site.address().port}`;
    const page = await chromium.browser.newPage();
    await page.goto(origin);

    const Bucket = await newBucket(s3);
    const Conditions = [['content-length-range', 1, 1000]];
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is Amazon's placeholder
    const Key = 'up/${filename}';
    const form = await createPresignedPost(s3, {
      Bucket,
      Key,
      Fields: { acl: 'public-read' },
      Conditions,
    });
    // A listener for progress makes the browser send a preflight, as it does for most uploaders.
    const upload = (size) =>
      page.evaluate(
        ({ url, fields, size }) =>
          new Promise((resolve) => {
            const body = new FormData();
            for (const [name, value] of Object.entries(fields)) body.append(name, value);
            body.append('file', new File(['x'.repeat(size)], 'é 1.txt'));
            const request = new XMLHttpRequest();
            request.upload.onprogress = () => {};
            request.onloadend = () =>
              resolve([request.status, request.responseXML?.querySelector('Code')?.textContent]);
            request.open('POST', url);
            request.send(body);
          }),
        { ...form, size },
      );
    const allow = (from) =>
      s3.putBucketCors({
        Bucket,
        CORSConfiguration: { CORSRules: [{ AllowedOrigins: [from], AllowedMethods: ['POST'] }] },
      });

    await allow('https://example.com');
    expect(await upload(1)).toEqual([0, undefined]);
    expect((await s3.listObjectsV2({ Bucket })).KeyCount).toBe(0);
    await allow(origin);
    expect([await upload(3), await upload(3_000_000)]).toEqual([
      [204, undefined],
      [400, 'EntityTooLarge'],
    ]);
    await s3.deleteBucketCors({ Bucket });
    expect(await page.evaluate(async (url) => (await fetch(url)).text(), `${server.s3Url}/${Bucket}/up/é 1.txt`)).toBe(
      'xxx',
    );
  });
});
