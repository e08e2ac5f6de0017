import { beforeEach, describe, expect, test } from 'vitest';
import { behindProxy, convertPng, create, newVisitor, png, refusal, statusOf } from '../support/conversions/calls.js';
import { jobPath, runJob } from '../support/conversions/jobs.js';
import { day, describeWith, hour, MiB, minute, putBytes, useServer } from '../support/index.js';
import { usePlansFile } from '../support/plans-file.js';

const plans = { personal: { conversionUnitsPerMonth: 3, conversionsAtOnce: 9 }, business: { videoUnitsPerMonth: 15 } };
const server = useServer({ env: { ...behindProxy, HOLDFAST_PLANS_FILE: usePlansFile(plans) } });
let visitor;

beforeEach(() => {
  visitor = newVisitor(server);
});

describe('limits', () => {
  test('are in the catalog', async () => {
    const { anonymous, registered, plans } = await visitor.ok('GET', '/api/conversions/catalog');
    expect(anonymous).toMatchObject({ maxBytes: 25 * MiB, videoMaxBytes: 15 * MiB, dailyJobs: 10, retentionHours: 1 });
    expect(registered).toMatchObject({ plan: 'hobby', maxBytes: 100 * MiB, concurrency: 2, monthlyUnits: 500 });
    expect(plans.pro).toMatchObject({ concurrency: 4, retentionHours: 48, priorityQueue: true });
    expect(plans.personal.monthlyUnits).toBe(3);
  });

  test('bound the jobs that gave their places up without starting', async () => {
    const { owner } = await server.addWorkspace({ plan: 'hobby' });
    for (let count = 0; count < 25; count++)
      await owner.post(jobPath((await create(owner, 'a.png', 9)).body, '/start'));
    expect((await create(owner, 'a.png', 9)).body.message).toMatchObject({
      resource: 'unstarted_conversions',
      limit: 25,
    });
  });

  test('on size and on jobs at once hold when requests race', async () => {
    const { owner } = await server.addWorkspace({ plan: 'hobby' });
    for (const [client, limit] of [
      [visitor, 25 * MiB],
      [owner, 100 * MiB],
    ]) {
      expect(await create(client, 'a.png', limit + 1)).toMatchObject(refusal(413, 'conversion_size_limit'));
      const answers = await Promise.all(Array.from({ length: 5 }, () => create(client, 'a.png', limit)));
      const refused = answers.filter(({ status }) => status !== 200);
      expect(refused).toMatchObject(Array(3).fill(refusal(429, 'conversion_concurrency_limit')));
      expect(refused[0].headers.get('retry-after')).toBe(String(refused[0].body.message.retryAfter));
    }
  });

  test('units are reserved at creation, spent on success, and released otherwise', async () => {
    const { owner } = await server.addWorkspace({ plan: 'personal' });
    const figures = async () => (await create(owner, 'a.png', 100 * MiB)).body.message;
    const large = (await create(owner, 'a.png', 25 * MiB + 1)).body;
    expect(await figures()).toMatchObject({ code: 'usage_limit_exceeded', usage: 0, reserved: 2, requested: 4 });
    await owner.ok('DELETE', jobPath(large));
    await runJob(owner, 'junk.png', 'not a picture', 'jpg');
    const early = (await create(owner)).body;
    expect(await statusOf(owner.post(jobPath(early, '/start')))).toBe(400);
    expect(await figures()).toMatchObject({ usage: 0, reserved: 0 });

    await convertPng(owner);
    const rest = (await create(owner, 'a.png', 50 * MiB)).body;
    expect(await figures()).toMatchObject({ usage: 1, reserved: 2 });
    await putBytes(early.uploadUrl, png);
    expect(await owner.post(jobPath(early, '/start'))).toMatchObject(refusal(429, 'usage_limit_exceeded'));
    await owner.ok('DELETE', jobPath(rest));
    expect(await statusOf(owner.post(jobPath(early, '/start')))).toBe(202);
  });

  describeWith(['bwrap', 'ffmpeg'], 'on video', () => {
    test('are tighter', async () => {
      const video = (client, size = 1) => create(client, 'a.mp4', size, 'webm');
      expect(await video(visitor, 15 * MiB + 1)).toMatchObject(refusal(413, 'video_size_limit'));
      await video(visitor);
      expect(await video(visitor)).toMatchObject(refusal(429, 'video_concurrency_limit'));
      const { owner } = await server.addWorkspace({ plan: 'business' });
      await video(owner);
      expect((await video(owner)).body.message).toMatchObject({ resource: 'video_units', reserved: 10, limit: 15 });
    });
  });
});

describe('with time', () => {
  test('a job that is never started gives up its place', async () => {
    for (const status of [200, 200, 429]) expect(await statusOf(create(visitor))).toBe(status);
    await server.advance(15 * minute);
    expect(await statusOf(create(visitor))).toBe(200);
  });

  test('links and jobs expire, their bytes go, and an anonymous caller gets ten more jobs', async () => {
    const job = await convertPng(visitor);
    const [{ output_blob_id }] = await server.sql(`select output_blob_id from conversions where id = '${job.id}'`);
    for (let count = 1; count < 10; count++) {
      const { body } = await create(visitor);
      await visitor.ok('DELETE', jobPath(body), { headers: { 'X-Conversion-Token': body.accessToken } });
    }
    const { url } = await job.as.ok('GET', jobPath(job, '/download'));
    await server.advance(15 * minute);
    expect(await statusOf(fetch(url))).toBe(403);
    await server.advance(45 * minute);
    for (const rest of ['', '/download']) expect(await statusOf(job.as.get(jobPath(job, rest)))).toBe(410);
    for (let step = 0; step < 3; step++) await server.advance(hour);
    expect(await server.sql(`select id from blobs where id = '${output_blob_id}'`)).toEqual([]);
    expect(await create(visitor)).toMatchObject(refusal(429, 'conversion_daily_limit'));
    await server.advance(20 * hour);
    expect(await statusOf(create(visitor))).toBe(200);
    await server.advance(7 * day);
    expect(await statusOf(job.as.get(jobPath(job)))).toBe(404);
  });
});
