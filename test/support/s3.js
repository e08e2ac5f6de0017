import { createHash, createHmac, randomUUID } from 'node:crypto';
import { S3 } from '@aws-sdk/client-s3';
import { rawRequest } from './raw-request.js';

process.env.AWS_EC2_METADATA_DISABLED = 'true';
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

export const md5 = (bytes, encoding = 'hex') => createHash('md5').update(bytes).digest(encoding);
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const hmac = (key, text) => createHmac('sha256', key).update(text).digest();

/** The AWS SDK on its default settings, but for retries, which would hide refusals. */
export function s3ClientFor(server, { endpoint, accessKeyId, secretAccessKey }, options = {}) {
  return new S3({
    endpoint,
    region: 'auto',
    forcePathStyle: true,
    credentials: { accessKeyId, secretAccessKey },
    maxAttempts: 1,
    systemClockOffset: server.now() - Date.now(),
    logger: { debug() {}, info() {}, warn() {}, error() {} },
    ...options,
  });
}

/** Makes a client sign by the server's clock, however far a test moves that. */
export function followClock(server, s3) {
  const setOffset = (next) => (request) => {
    s3.config.systemClockOffset = server.now() - Date.now();
    return next(request);
  };
  s3.middlewareStack.add(setOffset, { step: 'build' });
  return s3;
}

/** A new app key of a session, as `{key, s3}`. */
export async function connect(server, session = server.workspace.owner, body = {}) {
  const key = await session.ok('POST', '/api/s3-keys', { body: { name: 'Test', ...body } });
  return { key, s3: s3ClientFor(server, key) };
}

export async function newBucket(s3) {
  const Bucket = `b-${randomUUID().slice(0, 13)}`;
  await s3.createBucket({ Bucket });
  return Bucket;
}

/** A failed call as `404 NoSuchKey`, or `succeeded`. */
export const outcomeOf = (call) =>
  call.then(
    () => 'succeeded',
    (error) =>
      error.$metadata ? `${error.$metadata.httpStatusCode} ${error.Code ?? ''}`.trim() : Promise.reject(error),
  );

export const textOf = async (call) => (await call).Body.transformToString();
export const contentOf = async (call) => Buffer.from(await (await call).Body.transformToByteArray());

/** Signs as a request's key does: `sign(algorithm, subject)`. */
export function signerFor({ secretAccessKey }, time, region = 'auto') {
  const scope = `${time.slice(0, 8)}/${region}/s3/aws4_request`;
  const signingKey = scope.split('/').reduce(hmac, `AWS4${secretAccessKey}`);
  return {
    scope,
    sign: (algorithm, subject) => hmac(signingKey, `${algorithm}\n${time}\n${scope}\n${subject}`).toString('hex'),
  };
}

/** Frames chunks as aws-chunked, signed if there is a signer with a `seed`. */
export function frameChunks(chunks, { signer, trailer } = {}) {
  let previous = signer?.seed;
  const framed = [...chunks, ''].map((chunk) => {
    const bytes = Buffer.from(chunk);
    previous = signer?.sign('AWS4-HMAC-SHA256-PAYLOAD', `${previous}\n${sha256('')}\n${sha256(bytes)}`);
    const header = `${bytes.length.toString(16)}${signer ? `;chunk-signature=${previous}` : ''}\r\n`;
    return [header, bytes, bytes.length > 0 ? '\r\n' : ''];
  });
  const signature = trailer && signer?.sign('AWS4-HMAC-SHA256-TRAILER', `${previous}\n${sha256(`${trailer}\n`)}`);
  const end = [trailer && `${trailer}\r\n`, signature && `x-amz-trailer-signature:${signature}\r\n`, '\r\n'];
  return Buffer.concat([...framed.flat(), ...end].map((piece) => Buffer.from(piece ?? '')));
}

/**
 * A signed request that no SDK would send. `target` is already encoded; `body` may be a function of the signer.
 * It resolves with the answer and its `outcome`, such as `400 BadDigest`.
 */
export async function signedRequest(key, method, target, { body, headers = {}, unsigned, at = Date.now() } = {}) {
  const url = new URL(key.endpoint + target);
  const time = new Date(at).toISOString().replace(/[-:]|\.\d+/g, '');
  const { scope, sign } = signerFor(key, time);
  const all = { host: url.host, 'x-amz-date': time, 'x-amz-content-sha256': 'UNSIGNED-PAYLOAD', ...headers };
  const names = Object.keys(all).sort();
  const query = [...url.searchParams].map(([name, value]) => `${name}=${encodeURIComponent(value)}`).sort();
  const lines = names.map((name) => `${name}:${all[name]}\n`).join('');
  const canonical = [method, url.pathname, query.join('&'), lines, names.join(';'), all['x-amz-content-sha256']];
  const seed = sign('AWS4-HMAC-SHA256', sha256(Buffer.from(canonical.join('\n'), 'latin1')));
  const authorization = `AWS4-HMAC-SHA256 Credential=${key.accessKeyId}/${scope}, SignedHeaders=${names.join(';')}, Signature=${seed}`;
  const answer = await rawRequest(url, {
    method,
    headers: { ...all, authorization, ...unsigned },
    body: typeof body === 'function' ? body({ sign, seed }) : body && Buffer.from(body),
  });
  return { ...answer, outcome: outcomeIn(answer.status, answer.text) };
}

export const outcomeIn = (status, xml) => `${status} ${/<Code>(\w+)/.exec(xml)?.[1] ?? ''}`.trim();

export async function fetchOutcome(url, options) {
  const response = await fetch(url, options);
  return outcomeIn(response.status, await response.text());
}

/** Uploads the parts, and resolves with what completing the upload takes. */
export async function uploadParts(s3, address, bodies, options = {}) {
  const { UploadId } = await s3.createMultipartUpload({ ...address, ...options });
  const { ChecksumAlgorithm } = options;
  const Parts = [];
  for (const Body of bodies) {
    const PartNumber = Parts.length + 1;
    const { $metadata, ...part } = await s3.uploadPart({ ...address, UploadId, PartNumber, Body, ChecksumAlgorithm });
    Parts.push({ ...part, PartNumber });
  }
  return { ...address, UploadId, MultipartUpload: { Parts } };
}

/** A policy's statement that lets everyone do something. */
export const allow = (Action, ...resources) => ({
  Effect: 'Allow',
  Principal: { AWS: ['*'] },
  Action,
  Resource: resources.map((resource) => `arn:aws:s3:::${resource}`),
});

/** A bucket that S3 made, with the steps that tests repeat. An object's content is its key unless given. */
export async function bucketFor(server, s3, { settings, versioned, workspace = server.workspace } = {}) {
  const Bucket = await newBucket(s3);
  const [{ id }] = await server.sql(`select id from buckets where slug = '${Bucket}'`);
  const url = (target) => `${server.s3Url}/${Bucket}/${target}`;
  const idOf = async (key) =>
    (await server.sql(`select id from files where bucket_id = '${id}' and key = '${key}' and trashed_at is null`))[0]
      ?.id;
  const bucket = {
    Bucket,
    id,
    url,
    idOf,
    linkOf: async (key) => workspace.linkTo(await idOf(key)),
    put: (Key, options) => s3.putObject({ Bucket, Key, Body: Key, ...options }),
    text: (Key, VersionId) => textOf(s3.getObject({ Bucket, Key, VersionId })),
    copy: (from, Key, options) => s3.copyObject({ Bucket, Key, CopySource: `${Bucket}/${from}`, ...options }),
    remove: (Key, VersionId) => s3.deleteObject({ Bucket, Key, VersionId }),
    keys: async () => ((await s3.listObjectsV2({ Bucket })).Contents ?? []).map(({ Key }) => Key),
    /** Without a signature. */
    read: (target, options) => fetchOutcome(url(target), options),
    setPolicy: (...Statement) =>
      s3.putBucketPolicy({ Bucket, Policy: JSON.stringify({ Version: '2012-10-17', Statement }) }),
    setVersioning: (Status) => s3.putBucketVersioning({ Bucket, VersioningConfiguration: { Status } }),
    post: (path, options) => workspace.owner.ok('POST', `/api/assets/${id}/${path}`, options),
  };
  await bucket.post('privacy', { query: { is_private: false } });
  if (settings) await bucket.post('settings', { body: settings });
  if (versioned) await bucket.setVersioning('Enabled');
  return bucket;
}

/** What a link gives: its text, or the status of a refusal. */
export async function shownAt(link) {
  const answer = await fetch(link);
  const text = await answer.text();
  return answer.ok ? text : answer.status;
}
