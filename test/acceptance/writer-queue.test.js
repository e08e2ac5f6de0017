import { expect, inject, test } from 'vitest';
import { rawRequest, startServer } from '../support/index.js';
import { followLinks } from '../support/link-feed.js';

test.runIf(inject('postgresUrl'))('writers that wait for one workspace hold up no other, and no reader', async () => {
  const server = await startServer();
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  const other = await server.addWorkspace();
  const { db } = await followLinks(server);
  const waitingForLocks = async () =>
    (await server.sql(`select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`))
      .length;
  let writes;
  await db.write(async (tx) => {
    await tx.selectFrom('workspaces').select('id').where('id', '=', workspace.id).forNoKeyUpdate().execute();
    // The first names its lock before it begins, and the second only within its transaction.
    writes = Array.from({ length: 15 }, (_, index) => [
      workspace.api.post(`/api/assets/${bucket}/folders`, { query: { path: `queued-${index}` } }),
      workspace.owner.patch('/api/workspaces/current', { body: { name: `Name ${index}` } }),
    ]).flat();
    await expect.poll(waitingForLocks).toBeGreaterThanOrEqual(2);
    const { url } = await other.put(await other.addBucket(), 'a.txt', 'free');
    expect((await rawRequest(url)).text).toBe('free');
    expect((await fetch(`${server.baseUrl}/readyz`)).status).toBe(200);
    expect(await waitingForLocks()).toBeLessThanOrEqual(2 * server.nodes.length);
  });
  expect((await Promise.all(writes)).filter(({ status }) => status >= 300)).toEqual([]);
  await db.close();
});
