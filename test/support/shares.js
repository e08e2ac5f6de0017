import { unzip } from './collections.js';

/** Creates a share, and resolves with it and the steps of its owner and its visitors. */
export async function addShare({ server, api }, body) {
  const share = await api.ok('POST', '/api/shares', { body });
  const own = `/api/shares/${share.id}`;
  const link = `/api/public/shares/${share.token}`;
  const take = (assetId, access, headers) =>
    server.anonymous.post(`${link}/downloads`, { query: { access }, body: { assetId }, headers });
  return {
    ...share,
    own,
    link,
    take,
    read: () => api.ok('GET', own),
    change: (changes) => api.patch(own, { body: changes }),
    revoke: () => api.ok('DELETE', own),
    visit: (query) => server.anonymous.get(link, { query }),
    unlock: (password, headers) => server.anonymous.post(`${link}/unlock`, { body: { password }, headers }),
    preview: (query) => fetch(`${server.baseUrl}${link}/preview?${new URLSearchParams(query)}`),
    /** The text of a download, or the status that refuses it. */
    async text(assetId, access) {
      const { status, body: grant } = await take(assetId, access);
      return status === 200 ? (await fetch(grant.url)).text() : status;
    },
  };
}

/** The ZIP at an address, as the text of each file by its path. */
export async function zipAt(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The ZIP gave ${response.status}: ${await response.text()}`);
  const entries = await unzip(Buffer.from(await response.arrayBuffer()));
  return Object.fromEntries(entries.map(([name, bytes]) => [name, String(bytes)]));
}
