// `npm run test:faults` sets FAULT_KILLS to 200. FAULT_SEED picks other work and other moments.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { hour, minute, startServer } from '../../support/index.js';
import { MixedLoad, seededRandom } from '../../support/mixed-load.js';

const kills = Number(process.env.FAULT_KILLS ?? 4);
const seed = process.env.FAULT_SEED ?? '1';
const clients = 6;

const isLostConnection = (error) =>
  /^(ECONNRESET|ECONNREFUSED|EPIPE|UND_ERR_SOCKET)$/.test((error.cause ?? error).code);

test(`${kills} kills under a mixed load lose nothing acknowledged`, { timeout: kills * minute }, async () => {
  const server = await startServer();
  const load = await MixedLoad.open(server, seed);
  const random = seededRandom(`kills ${seed}`);

  for (let kill = 1; kill <= kills; kill++) {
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
    await server.launch();
    if (kill % 25 === 0) {
      // The collector comes round, and must take nothing that the end of the test asks for.
      await server.advance(hour);
      console.log(`${kill} kills, ${load.acknowledged} changes acknowledged`);
    }
  }

  await server.advance(2 * hour);
  expect(await load.losses()).toEqual([]);
  const verified = await server.cli(['verify']);
  expect(verified).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Checked /) });
  expect(await server.sql('pragma integrity_check')).toEqual([{ integrity_check: 'ok' }]);
});
