import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { raiseLinkChange } from '../../dist/server/features/core/link-changes/index.js';
import { minute, useServer } from '../support/index.js';
import { followLinks } from '../support/link-feed.js';

const server = useServer();
let links;
let bucketId;
beforeAll(async () => {
  bucketId = await server.workspace.addBucket();
  links = await followLinks(server);
});
afterAll(() => links.db.close());

const everything = { source: 'link_changes', workspaceId: null, bucketId: null, fileId: null, key: null };
const raise = (tx, source) => raiseLinkChange(tx, { source, workspaceId: server.workspace.id });
const sources = (changes) => changes.map(({ source }) => source);

test('an upload, a replacement and a rename each raise one notice, with the key that the file now has', async () => {
  const { workspace } = server;
  const { assetId } = await workspace.put(bucketId, 'docs/a.txt', 'one');
  const notice = { source: 'files', workspaceId: workspace.id, bucketId, fileId: assetId, key: 'docs/a.txt' };
  expect(await links.take()).toEqual([notice]);
  await workspace.put(bucketId, 'docs/a.txt', 'two');
  expect(await links.take()).toEqual([notice]);
  const names = { from_key: 'docs/a.txt', to_key: 'b.txt' };
  await workspace.api.ok('POST', `/api/assets/${bucketId}/objects/rename`, { query: names });
  expect(await links.take()).toEqual([{ ...notice, key: 'b.txt' }]);
  expect(await links.take()).toEqual([]);
});

test('a change that is undone raises nothing', async () => {
  await expect(server.sql(['update buckets set is_private = 1', 'select nothing from nowhere'])).rejects.toThrow();
  expect(await links.take()).toEqual([]);
});

test.runIf(inject('postgresUrl'))('a transaction that commits after a later one is heard, once', async () => {
  let commit;
  let slow;
  await new Promise((raised) => {
    slow = links.db.write(async (tx) => {
      await raise(tx, 'slow');
      await new Promise((resolve) => {
        commit = resolve;
        raised();
      });
    });
  });
  await links.db.write((tx) => raise(tx, 'quick'));
  expect(sources(await links.take())).toEqual(['quick']);
  expect(await links.take()).toEqual([]);
  commit();
  await slow;
  expect(sources(await links.take())).toEqual(['slow']);
  expect(await links.take()).toEqual([]);
});

test('with many writers and readers at once, each hears of its own commit and none is heard twice', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `writer ${index}`);
  await Promise.all(
    names.map(async (name) => {
      await links.db.write((tx) => raise(tx, name));
      await links.feed.whenFresh();
      expect(sources(links.heard)).toContain(name);
    }),
  );
  expect(sources(await links.take()).sort()).toEqual(names.sort());
});

test('too many notices to list are one notice about everything', async () => {
  await server.sql(`with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < 5001)
    insert into link_changes (source, purge, workspace_id) select 'files', 0, 'x' from numbers`);
  expect(await links.take()).toEqual([everything]);
  expect(await links.take()).toEqual([]);
});

test('old notices are pruned, and a reader that was away for that long forgets everything', async () => {
  await server.advance(10 * minute);
  const { assetId } = await server.workspace.put(bucketId, 'recent.txt', 'recent');
  // On PostgreSQL an open transaction of any other database holds pruning back.
  await expect
    .poll(async () => {
      await server.advance(10 * minute);
      return (await server.sql(`select 1 from link_changes where workspace_id = 'x' limit 2`)).length;
    })
    .toBeLessThan(2);
  expect(await links.take()).toEqual([everything]);
  await server.advance(10 * minute);
  await links.take();
  await server.workspace.put(bucketId, 'recent.txt', 'again');
  expect(await links.take()).toMatchObject([{ fileId: assetId }]);
});
