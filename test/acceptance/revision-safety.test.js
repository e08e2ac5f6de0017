import { afterAll, describe, expect, test } from 'vitest';
import { collectingWorkspace } from '../support/collections.js';
import { hour, useServer } from '../support/index.js';
import { ahead } from '../support/intake.js';
import { startSlowScanner } from '../support/slow-scanner.js';

let scanner;
afterAll(() => scanner?.stop());
const server = useServer(async () => {
  scanner = await startSlowScanner();
  return { env: { HOLDFAST_CLAMD: scanner.address } };
});

const served = (url) => fetch(url).then((response) => (response.ok ? response.text() : response.status));

describe('when a revision is deleted', () => {
  async function fileWith(revisions, settings) {
    const { workspace } = server;
    const bucket = await workspace.addBucket({ settings });
    let file;
    for (const bytes of revisions) {
      file = await workspace.put(bucket, 'a.txt', bytes);
      await server.settle();
    }
    const remove = (number) => workspace.api.ok('DELETE', `/api/assets/${file.assetId}/versions/${number}?force=true`);
    return { ...file, remove };
  }

  test('the heir is the newest clean one', async () => {
    const file = await fileWith(['v1', 'malware', 'v3']);
    await file.remove(3);
    expect(await served(file.url)).toBe('v1');
  });

  test('another clean one stands in for an infected current revision', async () => {
    const file = await fileWith(['v1', 'v2', 'malware'], { serve_last_clean: true });
    expect(await served(file.url)).toBe('v2');
    await file.remove(2);
    expect(await served(file.url)).toBe('v1');
  });
});

test.each(['label', 'pin', 'schedule'])(
  'a %s that is answered with success saves its revision from a replacement',
  async (kind) => {
    const space = await collectingWorkspace(server);
    const bucket = await space.addBucket({ settings: { keep_revisions: 1 } });
    const collection = await space.addCollection();
    const keep = {
      label: (assetId) => space.api.patch(`/api/assets/${assetId}/versions/1`, { body: { label: 'Approved' } }),
      pin: (assetId) => space.api.post(`${collection.path}/items`, { body: { assetId, version: 1 } }),
      schedule: (assetId) =>
        space.api.post(`/api/assets/${assetId}/scheduled-revisions`, {
          body: { version: 1, publishAt: ahead(server, hour) },
        }),
    }[kind];
    for (let round = 0; round < 16; round++) {
      const key = `${round}.txt`;
      const { assetId } = await space.put(bucket, key, 'v1');
      const query = { key, upload_temp_key: await space.stage(bucket, 'v2') };
      const replaced = space.api.ok('POST', `/api/assets/${bucket}/objects/replace`, { query });
      await new Promise((resolve) => setTimeout(resolve, round * 2));
      const [{ status }] = await Promise.all([keep(assetId), replaced]);
      const left = await server.sql(`select number from revisions where file_id = '${assetId}' and number = 1`);
      expect(left.length).toBe(status < 300 ? 1 : 0);
    }
  },
);
