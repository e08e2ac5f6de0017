// Random steps against a simple model. MODEL_SEEDS=20 tries more of them. Even seeds run with two workers.
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { bytesOf, sha256, startServer } from '../support/index.js';
import { LinkModel } from '../support/link-model/model.js';
import { keys, landSession, restartStep, steps } from '../support/link-model/steps.js';
import { connect, contentOf } from '../support/s3.js';
import { startSlowScanner } from '../support/slow-scanner.js';

const stepCount = 60;
const seeds = Array.from({ length: Number(process.env.MODEL_SEEDS ?? 2) }, (_, index) => index + 1);

async function hashAt(url) {
  const response = await fetch(url);
  const bytes = await bytesOf(response);
  return response.ok ? sha256(bytes) : response.status;
}

async function colourAt(url) {
  const response = await fetch(url);
  const bytes = await bytesOf(response);
  return response.ok ? [...(await sharp(bytes).raw().toBuffer()).subarray(0, 3)] : response.status;
}

/** Each address with the reading of it and what the model says. Reading them all after every step keeps caches warm. */
function* checksOf({ model, server, space, slug, s3 }) {
  for (const file of model.files.filter(({ id }) => id)) {
    const link = space.linkTo(file.id);
    const { hash, colour } = model.currentOf(file).content;
    const refusal = (file.isTrashed && 404) || (file.isPrivate && 403);
    yield [link, hashAt, refusal || hash];
    yield [`${link}?w=2&fm=png`, colourAt, refusal || colour];
    for (const { number, content } of model.revisionsOf(file))
      yield [`${link}?v=${number}`, hashAt, refusal || content.hash];
    for (const { token, isRevoked } of file.grants) {
      yield [`${link}?token=${token}`, hashAt, isRevoked || file.isTrashed ? refusal || hash : hash];
    }
  }
  const objectAt = (Key) => contentOf(s3.getObject({ Bucket: slug, Key })).then(sha256, (error) => error.name);
  for (const key of keys) {
    const file = model.live.find((other) => other.key === key);
    const hash = file && model.currentOf(file).content.hash;
    yield [`${server.deliveryUrl}/b/${slug}/${key}`, hashAt, file ? (file.isPrivate ? 403 : hash) : 404];
    yield [key, objectAt, hash ?? 'NoSuchKey'];
  }
}

async function expectAgreement(run, story) {
  const checks = [...checksOf(run)];
  const found = await Promise.all(checks.map(async ([address, read]) => [address, await read(address)]));
  expect(found, story).toEqual(checks.map(([address, , expected]) => [address, expected]));
  for (const file of run.model.files) {
    const numbers = run.model.revisionsOf(file).map(({ number }) => number);
    expect(numbers, story).toEqual(numbers.toSorted((a, b) => a - b));
  }
}

async function startRun(seed) {
  const scanner = await startSlowScanner();
  onTestFinished(() => scanner.stop());
  const env = { HOLDFAST_CLAMD: scanner.address, HOLDFAST_SCAN_MODE: 'sync', HOLDFAST_WORKERS: seed % 2 ? '0' : '2' };
  const server = await startServer({ env });
  const space = server.workspace;
  const bucket = await space.addBucket({ slug: 'model', settings: { trash_on_delete: true, path_delivery: true } });
  await space.addBucket({ slug: 'sources' });
  const { s3 } = await connect(server);
  // The SDK would set its clock by the `Date` header, which does not move with the server's.
  Object.defineProperty(s3.config, 'systemClockOffset', { get: () => server.clockOffset, set() {} });
  const dice = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 20 * stepCount });
  return {
    server,
    scanner,
    space,
    bucket,
    s3,
    api: space.api,
    slug: 'model',
    sourceSlug: 'sources',
    model: new LinkModel(),
    held: [],
    pick: (choices) => choices[dice.pop() % choices.length],
    // Settling would wait for the sessions that are held.
    advance: (milliseconds) => server.advance(milliseconds, { settle: false }),
  };
}

test.each(seeds)('every link and key agrees with the model after each random step (seed %i)', async (seed) => {
  const run = await startRun(seed);
  const story = [];
  async function take({ name, take }) {
    const done = await take(run).catch((error) => {
      throw new Error([...story, `${name} failed`].join('\n'), { cause: error });
    });
    if (done === undefined) return;
    story.push(`${name} ${done}`);
    await expectAgreement(run, story.join('\n'));
  }
  while (story.length < stepCount) await take(story.length === stepCount / 2 ? restartStep : run.pick(steps));
  while (run.held.length > 0) await take({ name: 'land a session', take: landSession });
});
