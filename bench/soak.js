// Ten minutes of mixed work at a fixed rate: memory and descriptors must level off. `--minutes N` runs longer.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { MixedLoad } from '../test/support/mixed-load.js';
import { median, memoryOf, report, withServer } from './support/index.js';

const minutes = Number(parseArgs({ options: { minutes: { type: 'string', default: '10' } } }).values.minutes);
const stepsPerSecond = 8;
/** A machine that cannot keep up skips steps, and says so, rather than pile them up. */
const mostAtOnce = 16;

async function soak(server) {
  const load = await MixedLoad.open(server, 'soak');
  const samples = [];
  const failures = [];
  const running = new Set();
  const planned = minutes * 60 * stepsPerSecond;
  const began = performance.now();
  let done = 0;
  for (let step = 0; step < planned; step++) {
    await sleep(Math.max(0, began + (step * 1000) / stepsPerSecond - performance.now()));
    if (step % stepsPerSecond === 0) {
      samples.push({ memory: memoryOf(server.pid), descriptors: readdirSync(`/proc/${server.pid}/fd`).length });
    }
    if (running.size >= mostAtOnce) continue;
    const work = load.step().then(
      () => done++,
      (error) => failures.push(error),
    );
    running.add(work);
    work.then(() => running.delete(work));
  }
  await Promise.all(running);
  await server.settle();

  report('steps done', done, { note: `of ${planned}; ${load.acknowledged} changes acknowledged` });
  report('steps that failed', failures.length, { under: 1, note: failures[0]?.message });
  const byTenth = (name) =>
    Array.from({ length: 10 }, (_, tenth) =>
      median(samples.slice((tenth * samples.length) / 10, ((tenth + 1) * samples.length) / 10).map((at) => at[name])),
    );
  // The first half lets the caches fill.
  const memory = byTenth('memory');
  const descriptors = byTenth('descriptors');
  const listed = (values) => `by tenth: ${values.map(Math.round).join(' ')}`;
  report('memory, last tenth against sixth', memory[9] / memory[5], { unit: '×', under: 1.1, note: listed(memory) });
  report('descriptors gained since the sixth', descriptors[9] - descriptors[5], {
    under: 10,
    note: listed(descriptors),
  });
  report('acknowledged changes lost', (await load.losses()).length, { under: 1 });
}

await withServer(soak, { pinned: false });
