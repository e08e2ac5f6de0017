import type { Server } from 'node:http';
import { createAuthorize } from '../features/core/access/index.js';
import type { Services } from '../features/feature.js';
import { createApi } from '../http/api.js';
import { collectBlobs } from '../platform/blobs/index.js';
import { type Clock, second } from '../platform/clock.js';
import { JobWorker } from '../platform/jobs/index.js';
import type { Settings } from '../settings/index.js';
import { checkRoutes } from './check-routes.js';
import { lockDataFolder, prepareDataFolder } from './data-folder.js';
import { createDispatch } from './dispatch.js';
import { healthMounts } from './health.js';
import { closeListener, listen } from './listener.js';
import { type Install, openInstall } from './open-install.js';

const flushInterval = 3 * second;
const stopPatience = 25 * second;

export interface RunningServer {
  services: Services;
  /** Resolves once counters are written and no background work is due or running. */
  settle(): Promise<void>;
  /** Finishes requests in progress, hands running jobs back, writes counters out and closes. */
  stop(): Promise<void>;
}

export async function startServer(settings: Settings, clock?: Clock): Promise<RunningServer> {
  await prepareDataFolder(settings.dataDir);
  const unlock = await lockDataFolder(settings);
  const install = await openInstall(settings, { clock, serving: true }).catch((error) => {
    unlock();
    throw error;
  });
  const { services, features } = install;
  const { db, blobs, log } = services;
  const worker = new JobWorker(
    services,
    features.flatMap((feature) => feature.jobs ?? []),
    [collectBlobs(blobs.store, db, services.clock), ...features.flatMap((feature) => feature.chores ?? [])],
  );

  let flushed = Promise.resolve();
  const flush = () => {
    flushed = flushed.then(async () => {
      for (const feature of features)
        await feature.flush?.().catch((error) => log.warn({ err: error }, 'cannot write counters'));
    });
    return flushed;
  };
  const flushTimer = setInterval(flush, flushInterval);

  const listeners: Server[] = [];
  async function stop(): Promise<void> {
    clearInterval(flushTimer);
    const closing = listeners.map((listener) => closeListener(listener, stopPatience));
    for (const feature of features) feature.interrupt?.();
    await Promise.all([...closing, worker.stop()]);
    await flush();
    for (const feature of features.toReversed()) await feature.stop?.();
    await db.close();
    unlock();
  }

  try {
    for (const feature of features) await feature.start?.();
    await openListeners(install, listeners);
  } catch (error) {
    await stop();
    throw error;
  }
  const works = settings.roles.includes('worker');
  if (works) worker.start();
  return { services, stop, settle: () => flush().then(() => (works ? worker.drain() : undefined)) };
}

async function openListeners({ services, features }: Install, opened: Server[]): Promise<void> {
  const { settings, log } = services;
  const routes = features.flatMap((feature) => feature.routes ?? []);
  checkRoutes(routes);
  const api = createApi(routes, createAuthorize(services), log);
  const answersApi = settings.roles.includes('api');
  const delivers = settings.roles.includes('delivery');
  const mounts = [api, ...healthMounts(services), ...features.flatMap((feature) => feature.mounts ?? [])];
  const dispatch = createDispatch(
    services,
    mounts.filter(({ origin, everyRole }) => everyRole || (origin === 'delivery' ? delivers : answersApi)),
  );
  // The main listener opens last, so that whoever sees it healthy finds the others open too.
  if (delivers)
    opened.push(await listen(dispatch.delivery, settings.host, settings.deliveryPort, 'HOLDFAST_DELIVERY_PORT'));
  if (answersApi) opened.push(await listen(dispatch.s3, settings.host, settings.s3Port, 'HOLDFAST_S3_PORT'));
  opened.push(await listen(dispatch.base, settings.host, settings.port, 'HOLDFAST_PORT'));
}
