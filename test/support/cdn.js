import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { verifyWebhook } from '../../dist/sdk/index.js';

export const token = 'a-token-for-the-mock-cdn';
const zones = { cloudflare: '0123456789abcdef0123456789abcdef', fastly: 'Service0123456789', bunny: '4242' };

/** Each provider's documented route, credential and answers. `read` gives the tags, or nothing for a bad request. */
const apis = {
  cloudflare: {
    path: `/zones/${zones.cloudflare}/purge_cache`,
    isAllowed: ({ headers }) => headers.authorization === `Bearer ${token}`,
    read: ({ tags }) => tags?.length <= 100 && tags,
    accepted: () => [200, { success: true, errors: [], messages: [], result: { id: zones.cloudflare } }],
    refused: [401, { success: false, errors: [{ code: 10000, message: 'Authentication error' }] }],
  },
  fastly: {
    path: `/service/${zones.fastly}/purge`,
    isAllowed: ({ headers }) => headers['fastly-key'] === token,
    read: ({ surrogate_keys: keys }) => keys?.length <= 256 && keys,
    accepted: (keys) => [200, Object.fromEntries(keys.map((key) => [key, 'purge-id']))],
    refused: [401, { msg: 'Provided credentials are missing or invalid' }],
  },
  bunny: {
    path: `/pullzone/${zones.bunny}/purgeCache`,
    isAllowed: ({ headers }) => headers.accesskey === token,
    read: ({ CacheTag = 'the whole zone' }) => typeof CacheTag === 'string' && [CacheTag],
    accepted: () => [204],
    refused: [401, { Message: 'Authorization has been denied' }],
  },
  http: {
    path: '',
    // The server's clock is moved, so the signature's age is not judged.
    isAllowed: ({ headers }, body) =>
      verifyWebhook({ secret: token, headers, body, toleranceSeconds: Infinity }).then(Boolean, () => false),
    read: ({ type, tags }) => type === 'cdn.purge' && tags,
    accepted: () => [204],
    refused: [403],
  },
};

/** The purge APIs of all providers, on loopback. */
export async function startMockCdn() {
  const accounts = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [, index, path] = /^\/(\d+)(.*)/.exec(request.url) ?? [];
    const account = accounts[index];
    const [status, json, headers] = (await account?.answer(request, path, body)) ?? [404];
    response.writeHead(status, headers).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;

  /** `settings` connect to it, `purges` holds the tags of each accepted call, and `interfere` may answer instead. */
  function addAccount(provider) {
    const api = apis[provider];
    const account = {
      settings: { provider, zone: zones[provider], url: `http://${host}/${accounts.length}`, token },
      calls: 0,
      purges: [],
      async answer(request, path, body) {
        account.calls++;
        const instead = await account.interfere?.();
        if (instead) return instead;
        if (request.method !== 'POST' || path !== api.path) return [404];
        if (!(await api.isAllowed(request, body))) return api.refused;
        const tags = request.headers['content-type'] === 'application/json' && api.read(JSON.parse(body));
        if (!tags) return [400];
        account.purges.push(tags);
        return api.accepted(tags);
      },
    };
    accounts.push(account);
    return account;
  }
  return { host, addAccount, stop: () => server.close().closeAllConnections() };
}
