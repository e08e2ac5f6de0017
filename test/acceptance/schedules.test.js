import { beforeEach, expect, test } from 'vitest';
import { day, hour, minute, second, useServer } from '../support/index.js';
import { ahead, intakeWorkspace, statusOf, textAt } from '../support/intake.js';

const server = useServer();
let space;
let api;

beforeEach(async () => {
  space = await intakeWorkspace(server);
  ({ api } = space);
});

/** A file whose revisions hold "1", "2"…, with the last one current. */
async function fileWith(revisions, key = 'menu.txt') {
  let file;
  for (let number = 1; number <= revisions; number++) file = await space.put(space.bucket, key, String(number));
  const path = `/api/assets/${file.assetId}/scheduled-revisions`;
  const schedule = (version, publishIn, rollbackIn) =>
    api.ok('POST', path, {
      body: { version, publishAt: ahead(server, publishIn), rollbackAt: rollbackIn && ahead(server, rollbackIn) },
    });
  return { ...file, key, path, schedule, list: () => api.ok('GET', path) };
}

const promotions = async () =>
  (await space.events('asset.revision.published')).filter(({ action }) => action === 'asset.revision_promote');

test('a revision is published on time, and rolled back to the one that was current when it was scheduled', async () => {
  const file = await fileWith(2);
  const job = await file.schedule(1, hour, 3 * hour);
  expect(job.status).toBe('queued');
  expect(await file.list()).toEqual([
    { ...job, version: 1, rollbackAt: expect.any(String), rollbackIfUnchanged: false },
  ]);
  await space.put(space.bucket, file.key, '3');

  await server.advance(hour - minute);
  expect(await textAt(file.url)).toBe('3');
  await server.advance(minute);
  expect(await textAt(file.url)).toBe('1');
  expect(await file.list()).toMatchObject([{ version: 2, rollbackAt: null, status: 'queued' }]);
  expect(await statusOf(api.delete(`${file.path}/${job.id}`))).toBe(409);

  await server.advance(2 * hour);
  expect(await textAt(file.url)).toBe('2');
  expect(await file.list()).toEqual([]);
  expect((await promotions()).map(({ metadata }) => metadata.version)).toEqual([1, 2]);
});

test('times without an offset are UTC, and schedules are listed soonest first', async () => {
  const file = await fileWith(2);
  const date = ahead(server, 5 * day).slice(0, 10);
  for (const time of ['12:00:00', '12:00:00+02:00', '11:00Z']) {
    await api.ok('POST', file.path, { body: { version: 1, publishAt: `${date}T${time}` } });
  }
  expect((await file.list()).map(({ publishAt }) => publishAt)).toEqual(
    ['10', '11', '12'].map((hours) => `${date}T${hours}:00:00.000000`),
  );
});

test('schedules that cannot work are refused', async () => {
  const file = await fileWith(2);
  const soon = ahead(server, hour);
  for (const [body, status] of [
    [{ publishAt: ahead(server, 5 * second) }, 422],
    [{ publishAt: ahead(server, 367 * day) }, 422],
    [{ rollbackAt: soon }, 422],
    [{ rollbackAt: ahead(server, 367 * day) }, 422],
    [{ publishAt: 'next week' }, 400],
    [{ publishAt: undefined }, 400],
    [{ version: 9 }, 404],
  ]) {
    const answer = await api.post(file.path, { body: { version: 1, publishAt: soon, ...body } });
    expect(answer.status, JSON.stringify(body)).toBe(status);
  }
  const body = { version: 1, publishAt: soon };
  expect(await statusOf((await space.addMember('viewer')).post(file.path, { body }))).toBe(403);
  expect(await statusOf(server.workspace.api.post(file.path, { body }))).toBe(403);
  expect(await file.list()).toEqual([]);

  await Promise.all(Array.from({ length: 100 }, () => file.schedule(1, 300 * day)));
  expect(await statusOf(api.post(file.path, { body }))).toBe(409);
});

test('a schedule holds on to its revisions until it is cancelled', async () => {
  const file = await fileWith(2);
  const job = await file.schedule(1, hour, 2 * hour);
  await space.put(space.bucket, file.key, '3');
  const remove = (version) => statusOf(api.delete(`/api/assets/${file.assetId}/versions/${version}`));
  expect([await remove(1), await remove(2)]).toEqual([409, 409]);

  expect(await api.ok('DELETE', `${file.path}/${job.id}`)).toEqual({ cancelled: true });
  expect(await statusOf(api.delete(`${file.path}/${job.id}`))).toBe(409);
  expect(await statusOf(api.delete(`${file.path}/${file.assetId}`))).toBe(404);
  await server.advance(hour);
  expect(await textAt(file.url)).toBe('3');
  expect([await remove(1), await remove(2)]).toEqual([200, 200]);
});

test('a schedule that falls due while its file is in the trash is dropped', async () => {
  const file = await fileWith(2);
  await file.schedule(1, hour);
  await api.ok('DELETE', `/api/assets/${space.bucket}/objects`, { query: { key: file.key, trash: true } });
  await server.advance(hour);
  await api.ok('POST', `/api/trash/${file.assetId}/restore`);
  await server.advance(hour);
  expect(await textAt(file.url)).toBe('2');
});

test('a due revision waits for its scan, and is given up if that finds malware, takes too long or is overtaken', async () => {
  const setScan = (file, status) =>
    server.sql(`update revisions set scan_status = '${status}' where file_id = '${file.assetId}' and number = 1`);
  const files = [];
  for (const name of ['cleaned', 'infected', 'slow', 'overtaken']) {
    const file = await fileWith(3, name);
    await setScan(file, 'pending');
    files.push({ ...file, job: await file.schedule(1, hour) });
  }
  const [cleaned, infected, , overtaken] = files;
  await overtaken.schedule(2, 2 * hour);
  await server.advance(hour);
  expect(await cleaned.list()).toMatchObject([{ status: 'processing' }]);
  expect(await statusOf(api.delete(`${cleaned.path}/${cleaned.job.id}`))).toBe(409);

  await setScan(cleaned, 'clean');
  await setScan(infected, 'infected');
  await server.advance(hour);
  await setScan(overtaken, 'clean');
  await server.advance(day);
  expect(await Promise.all(files.map(({ url }) => textAt(url)))).toEqual(['1', '3', '3', '2']);
  expect((await space.notices()).map(({ body }) => body.replace(/.*because /, '')).sort()).toEqual([
    'a later schedule came first.',
    'it holds malware.',
    'its scan took too long.',
  ]);
  await expect(infected.schedule(1, hour)).rejects.toThrow('gave 409');
});

test('a crash at publish time neither skips nor repeats a switch, and those missed are made up in order', async () => {
  const files = await Promise.all(Array.from({ length: 12 }, (_, index) => fileWith(3, `file-${index}`)));
  for (const file of files) {
    await file.schedule(2, 2 * hour);
    await file.schedule(1, hour, 3 * hour);
    await file.schedule(2, 4 * hour);
  }
  await server.advance(5 * hour, { settle: false });
  await expect.poll(async () => (await promotions()).length, { interval: 1, timeout: 20_000 }).toBeGreaterThan(0);
  await server.restart({ signal: 'SIGKILL' });
  await server.settle();

  const made = await promotions();
  for (const file of files) {
    const versions = made.filter(({ assetId }) => assetId === file.assetId).map(({ metadata }) => metadata.version);
    expect(versions).toEqual([1, 2, 3, 2]);
    expect(await textAt(file.url)).toBe('2');
  }
});

test.each([
  ['nobody has published', false, '2'],
  ['someone has published', true, '3'],
])('a rollback that respects later edits, when %s since', async (_, isEdited, expected) => {
  const file = await fileWith(2);
  const times = { publishAt: ahead(server, hour), rollbackAt: ahead(server, 2 * hour), rollbackIfUnchanged: true };
  await api.ok('POST', file.path, { body: { version: 1, ...times } });
  await server.advance(hour);
  expect(await file.list()).toMatchObject([{ version: 2, rollbackIfUnchanged: true }]);
  if (isEdited) await space.put(space.bucket, file.key, '3');
  await server.advance(hour);
  expect([await textAt(file.url), await file.list()]).toEqual([expected, []]);
  const { items } = await space.owner.ok('GET', '/api/notifications');
  expect(items.map(({ title }) => title)).toEqual(isEdited ? ['menu.txt was not rolled back'] : []);
});

test('a rollback that respects later edits returns to one made while the schedule waited', async () => {
  const file = await fileWith(2);
  const times = { publishAt: ahead(server, hour), rollbackAt: ahead(server, 2 * hour), rollbackIfUnchanged: true };
  await api.ok('POST', file.path, { body: { version: 1, ...times } });
  await space.put(space.bucket, file.key, '3');
  await server.advance(2 * hour);
  expect(await textAt(file.url)).toBe('3');
});
