import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { v2 as cloudinary } from 'cloudinary';
import { afterAll } from 'vitest';
import { root } from './find-program.js';

const hour = 3_600_000;

/**
 * Cloudinary's Admin API, signed download and CDN on loopback, for as long as the test file. Cloudinary's own SDK
 * writes its delivery URLs and checks its signatures.
 */
export async function startCloudinary({ now = Date.now } = {}) {
  const account = { cloud_name: 'harbour', api_key: '873452098712345', api_secret: 'kept-from-everyone-0123456789' };
  const mock = { account, assets: [], requests: [], hourlyLimit: 500, pageSize: 500, calls: new Map() };

  const json = (response, status, body, headers) =>
    response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(body));
  const refuse = (response, status, message, headers) => json(response, status, { error: { message } }, headers);

  function describe({ content, delivered, tags = [], context, metadata, ...asset }, query) {
    return {
      ...asset,
      bytes: content.length,
      secure_url: mock.urlOf(asset, { version: asset.version, sign_url: asset.type !== 'upload' }),
      ...(query.get('tags') === 'true' && { tags }),
      ...(query.get('context') === 'true' && context && { context: { custom: context } }),
      ...(query.get('metadata') === 'true' && metadata && { metadata }),
    };
  }

  function list(request, response, [kind = 'image', type = 'upload'], query) {
    const [key, secret] = atob(request.headers.authorization?.slice(6) ?? '').split(':');
    if (key !== account.api_key) return refuse(response, 401, `unknown api_key ${key}`);
    if (secret !== account.api_secret) return refuse(response, 401, 'api_secret mismatch');
    const window = Math.floor(now() / hour);
    const used = (mock.calls.get(window) ?? 0) + 1;
    mock.calls.set(window, used);
    const limits = {
      'X-FeatureRateLimit-Limit': mock.hourlyLimit,
      'X-FeatureRateLimit-Remaining': Math.max(0, mock.hourlyLimit - used),
      'X-FeatureRateLimit-Reset': new Date((window + 1) * hour).toUTCString(),
    };
    if (used > mock.hourlyLimit) return refuse(response, 420, 'Rate Limit Exceeded', limits);
    const all = mock.assets.filter((asset) => asset.resource_type === kind && asset.type === type);
    if (query.get('direction') !== 'asc') all.reverse();
    const start = Number.parseInt(query.get('next_cursor') ?? '0', 16);
    const end = start + Math.min(Number(query.get('max_results') ?? 10), mock.pageSize);
    const resources = all.slice(start, end).map((asset) => describe(asset, query));
    json(
      response,
      200,
      { resources, ...(end < all.length && { next_cursor: end.toString(16).padStart(32, '0') }) },
      limits,
    );
  }

  function download(response, kind, query) {
    const { signature, api_key, ...fields } = Object.fromEntries(query);
    const isSigned = signature === cloudinary.utils.api_sign_request(fields, account.api_secret);
    if (api_key !== account.api_key || !isSigned) return refuse(response, 401, 'Invalid Signature');
    if (Math.abs(fields.timestamp * 1000 - now()) > hour) return refuse(response, 400, 'Stale request');
    const { public_id, type = 'private', format } = fields;
    const wanted = [kind, type, public_id, format].join();
    const asset = mock.assets.find((one) => [one.resource_type, one.type, one.public_id, one.format].join() === wanted);
    return asset ? response.end(asset.content) : refuse(response, 404, `Resource not found - ${public_id}`);
  }

  function deliver(response, url) {
    const asset = mock.assets.find((one) => mock.urlOf(one, { version: one.version }) === url.href);
    const isOpen = asset?.type === 'upload' && asset.access_mode !== 'authenticated' && asset.delivered !== false;
    if (isOpen) response.end(asset.delivered ?? asset.content);
    else response.writeHead(asset ? 401 : 404, { 'X-Cld-Error': 'deny or ACL failure' }).end();
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, mock.url);
    const query = new URLSearchParams(url.search || (await text(request)));
    const [version, cloud, action, ...rest] = url.pathname.slice(1).split('/');
    mock.requests.push(url.pathname);
    if (version !== 'v1_1') deliver(response, url);
    else if (cloud !== account.cloud_name) refuse(response, 401, 'cloud_name mismatch');
    else if (action === 'resources') list(request, response, rest, query);
    else download(response, action, query);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => server.close().closeAllConnections());
  mock.host = `127.0.0.1:${server.address().port}`;
  mock.url = `http://${mock.host}`;

  mock.variable = `cloudinary://${account.api_key}:${account.api_secret}@${account.cloud_name}?upload_prefix=${mock.url}`;

  /** `options` are the SDK's, such as a transformation. */
  mock.urlOf = ({ public_id, resource_type, type, format }, options) =>
    cloudinary.url(public_id, {
      ...account,
      resource_type,
      type,
      format,
      secure: false,
      cname: mock.host,
      urlAnalytics: false,
      ...options,
    });

  /** `delivered` is what the CDN gives in place of the original, or false if it refuses. */
  mock.add = (public_id, content, facts) => {
    const usual = {
      resource_type: 'image',
      type: 'upload',
      version: 1_600_000_000,
      created_at: '2020-09-13T12:26:40Z',
    };
    const format = facts?.resource_type === 'raw' ? undefined : 'png';
    mock.assets.push({ public_id, content: Buffer.from(content), format, ...usual, ...facts });
    return mock.assets.at(-1);
  };
  /** Runs a script with the SDK's `api`, in a process that knows no address but the mock's. */
  mock.withSdk = (script) => {
    const env = { CLOUDINARY_URL: mock.variable };
    const module = `import cloudinary from 'cloudinary'; const { api } = cloudinary.v2; ${script}`;
    return promisify(execFile)(process.execPath, ['--input-type=module', '--eval', module], { cwd: root, env });
  };
  mock.reset = (settings) =>
    Object.assign(mock, { assets: [], requests: [], hourlyLimit: 500, pageSize: 500, calls: new Map() }, settings);
  mock.source = {
    type: 'cloudinary',
    cloudName: account.cloud_name,
    apiKey: account.api_key,
    apiSecret: account.api_secret,
    apiUrl: mock.url,
  };
  return mock;
}
