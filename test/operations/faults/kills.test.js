// `npm run test:faults` raises FAULT_KILLS and FAULT_POWER_CUTS. FAULT_SEED picks other work and other moments.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { describeWith, hour, KiB, minute, noise, startServer } from '../../support/index.js';
import { MixedLoad, seededRandom } from '../../support/mixed-load.js';
import { volatileDisk } from '../../support/power-cut.js';

const kills = Number(process.env.FAULT_KILLS ?? 4);
const cuts = Number(process.env.FAULT_POWER_CUTS ?? 3);
const seed = process.env.FAULT_SEED ?? '1';
const clients = 6;
// Presigned uploads go through a worker, so two processes are writing when the end comes.
const env = { HOLDFAST_WORKERS: '1' };

const isLostConnection = (error) =>
  /^(ECONNRESET|ECONNREFUSED|EPIPE|UND_ERR_SOCKET)$/.test((error.cause ?? error).code);

/** Kills the server `rounds` times under a mixed load, then checks all that it acknowledged. Resolves with what `verify` says. */
async function survive(server, rounds, afterKill = () => {}) {
  const load = await MixedLoad.open(server, seed);
  const random = seededRandom(`kills ${seed}`);

  for (let kill = 1; kill <= rounds; kill++) {
    const goal = load.acknowledged + 1 + random(12);
    const ends = Array.from({ length: clients }, () => load.untilFailure());
    let early;
    Promise.race(ends).then((error) => {
      early = error;
    });
    while (load.acknowledged < goal && !early) await sleep(2);
    await sleep(random(30));
    if (early) throw early;
    await server.halt('SIGKILL');
    for (const error of await Promise.all(ends)) if (!isLostConnection(error)) throw error;
    afterKill();
    await server.launch();
    if (kill % 25 === 0) {
      // The collector comes round, and must take nothing that the end of the test asks for.
      await server.advance(hour);
      console.log(`${kill} kills, ${load.acknowledged} changes acknowledged`);
    }
  }

  await server.advance(2 * hour);
  expect(await load.losses()).toEqual([]);
  const { code, stdout, stderr } = await server.cli(['verify']);
  expect(code, stderr).toBe(0);
  return stdout;
}

test(`${kills} kills under a mixed load lose nothing acknowledged`, { timeout: kills * minute }, async () => {
  expect(await survive(await startServer({ env }), kills)).toMatch(/^Checked /);
});

test('kills of a server with two workers lose nothing either', { timeout: kills * minute }, async () => {
  const server = await startServer({ env: { HOLDFAST_WORKERS: '2' } });
  expect(await survive(server, Math.ceil(kills / 2))).toMatch(/^Checked /);
});

describeWith(['gcc'], 'power cuts', () => {
  test(`${cuts} of them under a mixed load lose nothing acknowledged`, { timeout: cuts * minute }, async () => {
    const disk = await volatileDisk();
    // A blob's deletion is not flushed, so a cut may bring its bytes back, which `verify` only warns of.
    expect(await survive(await startServer({ env: { ...env, ...disk.env } }), cuts, disk.cut)).toMatch(/^Checked /m);
  });

  test('lose a file whose flush is left out, which a kill does not', async () => {
    const disk = await volatileDisk();
    const server = await startServer({ env: disk.env });
    server.expectsErrors = true;
    const bucket = await server.workspace.addBucket();
    const flushed = await server.workspace.put(bucket, 'flushed.bin', noise(100 * KiB));
    await server.restart({ signal: 'SIGKILL', env: { POWER_CUT_IGNORE: '/blobs/' } });
    const unflushed = await server.workspace.put(bucket, 'unflushed.bin', noise(100 * KiB));
    const statuses = () => Promise.all([flushed, unflushed].map(async ({ url }) => (await fetch(url)).status));
    await server.restart({ signal: 'SIGKILL' });
    expect(await statuses()).toEqual([200, 200]);
    await server.halt('SIGKILL');
    disk.cut();
    await server.launch();
    expect(await statuses()).toEqual([200, 502]);
  });
});
