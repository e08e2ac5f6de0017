import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { intakeWorkspace } from './intake.js';

/** A ZIP's files as `[name, bytes]`, in order. The reader refuses a name that would leave the folder. */
export async function unzip(bytes) {
  const zip = await promisify(yauzl.fromBuffer)(bytes, { strictFileNames: true });
  const entries = [];
  await new Promise((resolve, reject) => {
    zip
      .on('entry', (entry) => entries.push(entry))
      .on('end', resolve)
      .on('error', reject);
  });
  const open = promisify(zip.openReadStream.bind(zip));
  return Promise.all(entries.map(async (entry) => [entry.fileName, await buffer(await open(entry))]));
}

/** A workspace with a `bucket` and `addCollection`, whose result has the steps of members and of visitors. */
export async function collectingWorkspace(server, options) {
  const space = await intakeWorkspace(server, options);
  const { owner } = space;

  async function addCollection(body) {
    const collection = await owner.ok('POST', '/api/collections', {
      body: { name: 'Press kit', accessMode: 'public', ...body },
    });
    const path = `/api/collections/${collection.id}`;
    const link = `/api/public/collections/${collection.slug}`;

    async function add(key, bytes = key, { bucket = space.bucket, version } = {}) {
      const { assetId } = await space.put(bucket, key, bytes);
      const item = await owner.ok('POST', `${path}/items`, { body: { assetId, version } });
      const [preview, download] = ['preview', 'download'].map(
        (verb) => `${server.baseUrl}${link}/items/${item.id}/${verb}`,
      );
      return { ...item, preview, download, path: `${path}/items/${item.id}` };
    }

    return {
      ...collection,
      path,
      link,
      add,
      archive: `${server.baseUrl}${link}/archive`,
      read: () => owner.ok('GET', path),
      change: (changes) => owner.ok('PATCH', path, { body: changes }),
      analytics: () => owner.ok('GET', `${path}/analytics`),
      visit: (query) => server.anonymous.get(link, { query }),
      shown: async () => (await server.anonymous.ok('GET', `${link}?count=false`)).items.map(({ name }) => name),
      unlock: (password, headers) => server.anonymous.post(`${link}/unlock`, { body: { password }, headers }),
    };
  }

  return Object.assign(space, { addCollection });
}
