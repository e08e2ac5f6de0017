import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../support/find-program.js';
import { picture, startServer } from '../support/index.js';
import { connect, contentOf } from '../support/s3.js';

/** Reads every row that a bucket or a workspace has, or the whole table, where there is a row for each file. */
const walk =
  /^SCAN (files|revisions|blobs|folders|renditions|object_versions)\b|^SEARCH (files|revisions|folders|renditions|object_versions) .*\((bucket_id|workspace_id)=\?\)$/;

test('no work on one file walks through all the others, on SQLite', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-plans-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const log = join(folder, 'plans');
  const NODE_OPTIONS = `--require ${JSON.stringify(join(root, 'test/support/record-plans.cjs'))}`;
  const server = await startServer({ env: { NODE_OPTIONS, QUERY_PLANS_FILE: log } });
  const { workspace } = server;
  const bucket = await workspace.addBucket({ slug: 'plans', settings: { path_delivery: true } });
  const { s3 } = await connect(server);
  await server.settle();
  await writeFile(log, '');

  const objects = `/api/assets/${bucket}/objects`;
  const object = { Bucket: 'plans', Key: 'a/object.txt' };
  for (const round of [1, 2]) {
    await s3.putObject({ ...object, Body: `new ${round}` });
    await s3.putObject({ ...object, Body: `replaced ${round}` });
    await contentOf(s3.getObject(object));
    await s3.copyObject({ ...object, Key: 'b/copy.txt', CopySource: 'plans/a/object.txt' });
    await s3.deleteObject(object);
    await workspace.upload(bucket, 'a/picture.png', await picture());
    const { url, assetId } = await workspace.put(bucket, 'a/picture.png', await picture());
    for (const link of [url, `${url}?w=2`, `${server.deliveryUrl}/b/plans/a/picture.png`])
      expect((await fetch(link)).status).toBe(200);
    await workspace.api.ok('POST', `/api/assets/${assetId}/versions/1/promote`);
    await workspace.api.ok('GET', `${objects}/stat`, { query: { key: 'a/picture.png' } });
    await workspace.api.ok('POST', `${objects}/rename`, {
      query: { from_key: 'a/picture.png', to_key: 'c/moved.png' },
    });
    await workspace.api.ok('DELETE', objects, { query: { key: 'c/moved.png' } });
  }
  await server.settle();

  const statements = [...new Set((await readFile(log, 'utf8')).trim().split('\n'))].map((line) => JSON.parse(line));
  expect(statements.length).toBeGreaterThan(50);
  expect(statements.filter(({ plan }) => plan.some((step) => walk.test(step)))).toEqual([]);
});
