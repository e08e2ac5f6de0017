import type { Server } from 'node:http';
import { createAuthorize } from '../features/core/access/index.js';
import type { Services } from '../features/feature.js';
import { createApi } from '../http/api.js';
import { collectBlobs } from '../platform/blobs/index.js';
import type { Clock } from '../platform/clock.js';
import { JobWorker } from '../platform/jobs/index.js';
import type { Settings } from '../settings/index.js';
import { checkRoutes } from './check-routes.js';
import { lockDataFolder, prepareDataFolder } from './data-folder.js';
import { createDispatch } from './dispatch.js';
import { startFlusher } from './flusher.js';
import { healthMounts } from './health.js';
import { closeListener, listen } from './listener.js';
import { type Install, openInstall } from './open-install.js';
import { runningHandlers } from './running-handlers.js';
import { WorkerPool, workerCount } from './workers/worker-pool.js';

export interface RunningServer {
  services: Services;
  /** Resolves once counters are written and no background work is due or running. */
  settle(): Promise<void>;
  /** Has the delivery workers follow the clock, after it was moved. */
  syncClock(): Promise<void>;
  /** Finishes requests in progress, hands running jobs back, writes counters out and closes. */
  stop(): Promise<void>;
}

export async function startServer(settings: Settings, clock?: Clock): Promise<RunningServer> {
  await prepareDataFolder(settings.dataDir);
  const unlock = await lockDataFolder(settings);
  const workers = workerCount(settings);
  const install = await openInstall(settings, { clock, serving: { workers, number: 0 } }).catch((error) => {
    unlock();
    throw error;
  });
  const { services, features } = install;
  const { db, blobs } = services;
  const worker = new JobWorker(
    services,
    features.flatMap((feature) => feature.jobs ?? []),
    [collectBlobs(blobs.store, db, services.clock), ...features.flatMap((feature) => feature.chores ?? [])],
  );

  const flusher = startFlusher(install);
  const pool = workers > 0 ? new WorkerPool(services, workers) : undefined;

  const listeners: Server[] = [];
  async function stop(): Promise<void> {
    const closing = listeners.map((listener) => closeListener(listener));
    for (const feature of features) feature.interrupt?.();
    await Promise.all([...closing, worker.stop(), pool?.stop()]);
    await runningHandlers(services).drain();
    await flusher.stop();
    for (const feature of features.toReversed()) await feature.stop?.();
    await db.close();
    unlock();
  }

  try {
    for (const feature of features) await feature.start?.();
    await openListeners(install, pool, listeners);
  } catch (error) {
    await stop();
    throw error;
  }
  const works = settings.roles.includes('worker');
  if (works) worker.start();
  async function settle(): Promise<void> {
    await services.processes.tellWorkers('flush');
    await flusher.flush();
    if (works) await worker.drain();
  }
  return { services, stop, settle, syncClock: async () => pool?.syncClock() };
}

async function openListeners(
  { services, features }: Install,
  pool: WorkerPool | undefined,
  opened: Server[],
): Promise<void> {
  const { settings } = services;
  const routes = features.flatMap((feature) => feature.routes ?? []);
  checkRoutes(routes);
  const api = createApi(
    pool ? routes.map((route) => pool.answeringAfterWorkers(route)) : routes,
    createAuthorize(services),
    services,
  );
  const answersApi = settings.roles.includes('api');
  const delivers = settings.roles.includes('delivery');
  const mounts = [api, ...healthMounts(services), ...features.flatMap((feature) => feature.mounts ?? [])];
  const dispatch = createDispatch(
    services,
    mounts.filter(({ origin, everyRole }) => everyRole || (origin === 'delivery' ? delivers : answersApi)),
  );
  // The main listener opens last, so that whoever sees it healthy finds the others open too.
  if (pool) await pool.start();
  else if (delivers)
    opened.push(await listen(dispatch.delivery, settings.host, settings.deliveryPort, 'HOLDFAST_DELIVERY_PORT'));
  if (answersApi) opened.push(await listen(dispatch.s3, settings.host, settings.s3Port, 'HOLDFAST_S3_PORT'));
  opened.push(await listen(dispatch.base, settings.host, settings.port, 'HOLDFAST_PORT'));
}
