import { createHmac } from 'node:crypto';
import { request } from 'node:http';
import { createPresignedPost } from '@aws-sdk/s3-presigned-post';
import { beforeAll, describe, expect, test } from 'vitest';
import { hour, MiB, minute, noise, useServer } from '../support/index.js';
import {
  connect,
  contentOf,
  fetchOutcome,
  md5,
  newBucket,
  outcomeIn,
  outcomeOf,
  s3ClientFor,
  textOf,
} from '../support/s3.js';

const server = useServer();
// biome-ignore lint/suspicious/noTemplateCurlyInString: this is Amazon's placeholder
const filename = '${filename}';

let s3;
let key;
let Bucket;

beforeAll(async () => {
  ({ key } = await connect(server));
  s3 = s3ClientFor(server, key, { endpoint: server.s3Url });
  Bucket = await newBucket(s3);
});

const signV2 = (text) => createHmac('sha1', key.secretAccessKey).update(text).digest('base64');
const presign = (Key, options) => createPresignedPost(s3, { Bucket, Key, ...options });
const exists = async (Key) => (await outcomeOf(s3.headObject({ Bucket, Key }))) === 'succeeded';

function formOf(fields, content = 'content', name = 'a.txt') {
  const body = new FormData();
  for (const [field, value] of Object.entries(fields)) if (value !== undefined) body.append(field, value);
  if (content !== null) body.append('file', new Blob([content]), name);
  return body;
}

const send = ({ url, fields }, change, ...file) =>
  fetch(url, { method: 'POST', redirect: 'manual', body: formOf({ ...fields, ...change }, ...file) });

async function outcomeOfForm(...args) {
  const answer = await send(...args);
  return outcomeIn(answer.status, await answer.text());
}

describe('a form', () => {
  test('stores its file under its name, with headers, metadata, tags and an ACL', async () => {
    const tagging = '<Tagging><TagSet><Tag><Key>a</Key><Value>b</Value></Tag></TagSet></Tagging>';
    const Fields = { acl: 'public-read', 'Cache-Control': 'max-age=5', 'x-amz-meta-by': 'Ann', tagging };
    const post = await presign(`up/${filename}`, {
      Fields,
      Conditions: [['starts-with', '$Content-Type', 'application/']],
    });
    const bytes = noise(2 * MiB);
    const answer = await send(post, { 'Content-Type': 'application/x-thing', 'x-ignore-me': '1' }, bytes, 'é $& 1.bin');
    expect([answer.status, answer.headers.get('etag')]).toEqual([204, `"${md5(bytes)}"`]);
    const address = { Bucket, Key: 'up/é $& 1.bin' };
    expect(md5(await contentOf(s3.getObject(address)))).toBe(md5(bytes));
    expect(await s3.headObject(address)).toMatchObject({
      ContentType: 'application/x-thing',
      CacheControl: 'max-age=5',
      Metadata: { by: 'Ann' },
    });
    expect((await s3.getObjectTagging(address)).TagSet).toEqual([{ Key: 'a', Value: 'b' }]);
    expect(await fetchOutcome(answer.headers.get('location'), { method: 'HEAD' })).toBe('200');
  });

  test('is answered with the status or the redirect that it asks for', async () => {
    const answerTo = async (Fields) => send(await presign('a b', { Fields }));
    const created = await answerTo({ success_action_status: '201' });
    expect([created.status, await created.text()]).toEqual([201, expect.stringContaining('<Key>a b</Key>')]);
    expect((await answerTo({ success_action_status: '200' })).status).toBe(200);
    expect((await answerTo({ success_action_status: '404' })).status).toBe(204);
    expect((await answerTo({ success_action_redirect: 'javascript:1' })).status).toBe(204);
    const { status, headers } = await answerTo({ success_action_redirect: 'https://app.example/done?id=1' });
    const location = `https://app.example/done?id=1&bucket=${Bucket}&key=a%20b&etag=%22${md5('content')}%22`;
    expect([status, headers.get('location')]).toEqual([303, location]);
  });

  test('that departs from its policy stores nothing', async () => {
    const Conditions = [
      ['content-length-range', 2, 10],
      ['starts-with', '$Content-Type', 'text/'],
    ];
    const signed = await presign('bound', { Conditions });
    const post = { ...signed, fields: { ...signed.fields, 'Content-Type': 'text/plain' } };
    for (const [change, content, outcome] of [
      [{ key: 'other' }, 'abc', '403 AccessDenied'],
      [{ acl: 'public-read' }, 'abc', '403 AccessDenied'],
      [{ 'Content-Type': 'text/plain, image/png' }, 'abc', '403 AccessDenied'],
      [{ 'Content-Type': undefined }, 'abc', '403 AccessDenied'],
      [{ 'X-Amz-Signature': '00' }, 'abc', '403 SignatureDoesNotMatch'],
      [{ 'X-Amz-Signature': undefined }, 'abc', '400 InvalidArgument'],
      [{ key: undefined }, 'abc', '400 InvalidArgument'],
      [{ 'x-ignore-long': 'x'.repeat(21_000) }, 'abc', '400 MaxPostPreDataLengthExceededError'],
      [{}, 'a', '400 EntityTooSmall'],
      [{}, 'a'.repeat(11), '400 EntityTooLarge'],
      [{}, null, '400 InvalidArgument'],
    ]) {
      expect(await outcomeOfForm(post, change, content), JSON.stringify(change).slice(0, 50)).toBe(outcome);
    }
    expect(await outcomeOfForm({ ...post, url: `${server.s3Url}/${await newBucket(s3)}` })).toBe('403 AccessDenied');
    expect(await fetchOutcome(post.url, { method: 'POST', body: 'a=b' })).toBe('412 PreconditionFailed');
    const reader = await connect(server, server.workspace.owner, { readOnly: true });
    expect(await outcomeOfForm(await createPresignedPost(reader.s3, { Bucket, Key: 'bound' }))).toBe(
      '403 AccessDenied',
    );
    expect(await exists('bound')).toBe(false);
    expect(await outcomeOfForm(post, {}, 'a'.repeat(10))).toBe('204');
  });

  async function encode(fields, content) {
    const form = new Response(formOf(fields, content));
    return {
      headers: { 'content-type': form.headers.get('content-type') },
      body: Buffer.from(await form.arrayBuffer()),
    };
  }

  test('is refused as soon as its file passes the size allowed', async () => {
    const { url, fields } = await presign('endless', { Conditions: [['content-length-range', 0, 1000]] });
    const { headers, body } = await encode(fields, noise(200_000));
    const sending = request(url, { method: 'POST', headers });
    sending.write(body.subarray(0, 100_000));
    const answer = await new Promise((resolve, reject) => sending.on('response', resolve).on('error', reject));
    expect(outcomeIn(answer.statusCode, Buffer.concat(await answer.toArray()).toString())).toBe('400 EntityTooLarge');
    sending.destroy();
  });

  test('that ends within its file stores nothing', async () => {
    const { url, fields } = await presign('cut');
    for (const size of [100, 300_000]) {
      const { headers, body } = await encode(fields, noise(size));
      expect(await fetchOutcome(url, { method: 'POST', headers, body: body.subarray(0, -90) })).toBe(
        '400 MalformedPOSTRequest',
      );
    }
    expect(await exists('cut')).toBe(false);
  });

  test('may be signed with version 2, and its policy must be whole and current', async () => {
    const post = (change) => {
      const conditions = [{ bucket: Bucket }, ['StArTs-WiTh', '$KeY', 'v']];
      const policy = btoa(
        JSON.stringify({ expiration: new Date(server.now() + hour).toISOString(), conditions, ...change }),
      );
      const fields = { key: 'v2', AWSAccessKeyId: key.accessKeyId, policy, signature: signV2(policy) };
      return outcomeOfForm({ url: `${key.endpoint}/${Bucket}`, fields });
    };
    expect(await post()).toBe('204');
    expect(await post({ expiration: new Date(server.now() - minute).toISOString() })).toBe('403 AccessDenied');
    expect(await post({ conditions: [{ key: 'v2' }] })).toBe('403 AccessDenied');
    const broken = [[{}], [['content-length-range', -1, 0]], [['eq', '$key']], [['like', '$key', 'v']], undefined];
    for (const conditions of broken) expect(await post({ conditions })).toBe('400 InvalidPolicyDocument');
    expect(await post({ expiration: 'tomorrow' })).toBe('400 InvalidPolicyDocument');
  });
});

describe('signature version 2', () => {
  test('in a header covers the type, the x-amz- headers and the operation', async () => {
    const put = (headers, { search = '', at = server.now() } = {}) => {
      const date = new Date(at).toUTCString();
      const signature = signV2(`PUT\n\ntext/plain\n${date}\nx-amz-meta-a:1\n/${Bucket}/a%20b`);
      const signed = {
        date,
        'content-type': 'text/plain',
        'x-amz-meta-a': '1',
        authorization: `AWS ${key.accessKeyId}:${signature}`,
      };
      return fetchOutcome(`${server.s3Url}/${Bucket}/a%20b${search}`, {
        method: 'PUT',
        body: 'two',
        headers: { ...signed, ...headers },
      });
    };
    expect(await put()).toBe('200');
    expect(await textOf(s3.getObject({ Bucket, Key: 'a b' }))).toBe('two');
    expect(await put({ 'x-amz-acl': 'public-read' })).toBe('403 SignatureDoesNotMatch');
    expect(await put({ 'content-type': 'text/html' })).toBe('403 SignatureDoesNotMatch');
    expect(await put({}, { search: '?tagging' })).toBe('403 SignatureDoesNotMatch');
    expect(await put({}, { at: server.now() - 16 * minute })).toBe('403 RequestTimeTooSkewed');
    expect(await put({ authorization: 'AWS nocolon' })).toBe('400 InvalidArgument');
  });

  test('in a URL holds for that request alone, and for its time', async () => {
    const presignV2 = (method, life) => {
      const Expires = Math.floor((server.now() + life) / 1000);
      const Signature = signV2(`${method}\n\n\n${Expires}\n/${Bucket}/url`);
      return `${key.endpoint}/${Bucket}/url?${new URLSearchParams({ AWSAccessKeyId: key.accessKeyId, Expires, Signature })}`;
    };
    const put = (extra) => fetchOutcome(presignV2('PUT', hour) + extra, { method: 'PUT', body: Buffer.from('sent') });
    expect(await put('')).toBe('200');
    expect(await put(`&x-amz-copy-source=${Bucket}/v2`)).toBe('403 SignatureDoesNotMatch');
    expect(await (await fetch(presignV2('GET', hour))).text()).toBe('sent');
    expect(await fetchOutcome(`${presignV2('GET', hour)}&response-content-type=a/b`)).toBe('403 SignatureDoesNotMatch');
    expect(await fetchOutcome(presignV2('GET', -minute))).toBe('403 AccessDenied');
  });
});
