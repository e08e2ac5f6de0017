// The program of a delivery worker. It does what the main process tells it, and ends when that does.
import type { Server } from 'node:http';
import type { Clock } from '../../platform/clock.js';
import { StartupError } from '../../platform/errors.js';
import { Channel, Processes } from '../../platform/processes/index.js';
import { createDispatch } from '../dispatch.js';
import { startFlusher } from '../flusher.js';
import { closeListener, listen } from '../listener.js';
import { openInstall } from '../open-install.js';
import { runningHandlers } from '../running-handlers.js';
import { type Assignment, type ClockOffsets, loadedRelease } from './protocol.js';
import { shareChanges } from './share-changes.js';

// A terminal or a service manager signals every process at once, but the main one decides the order of a stop.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

const main: Channel = new Channel(process, (name, argument) => processes.answer(name, argument));
const processes = new Processes(main);

processes.on('open', async ({ settings, number, count, release, clock: given }: Assignment) => {
  if (release !== (await loadedRelease())) throw new StartupError('Holdfast was upgraded while it ran. Restart it.');
  let offsets = given;
  const clock: Clock = { now: () => Date.now() + offsets.now, elapsed: () => performance.now() + offsets.elapsed };
  const install = await openInstall(settings, { clock, serving: { workers: count, number }, processes });
  const { services, features } = install;
  const flusher = startFlusher(install);
  let listener: Server | undefined;
  shareChanges(services);
  services.jobs.on('enqueued', () => main.ask('enqueued').catch(() => {}));

  processes.on('clock', (moved: ClockOffsets) => {
    offsets = moved;
  });
  processes.on('flush', flusher.flush);
  processes.on('listen', async () => {
    const mounts = features.flatMap((feature) => feature.mounts ?? []);
    const { delivery } = createDispatch(services, mounts);
    listener = await listen(delivery, settings.host, settings.deliveryPort, 'HOLDFAST_DELIVERY_PORT');
  });
  processes.on('stop', async () => {
    const closing = listener && closeListener(listener);
    for (const feature of features) feature.interrupt?.();
    await closing;
    await runningHandlers(services).drain();
    await flusher.stop();
    await services.db.close();
    process.exit(0);
  });
});

// An empty batch, to say that it now hears.
process.send?.([]);
