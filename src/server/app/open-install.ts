import { join } from 'node:path';
import type { Feature, Services } from '../features/feature.js';
import { Blobs, KeyRing, openStore } from '../platform/blobs/index.js';
import { type Clock, systemClock } from '../platform/clock.js';
import { Secrets } from '../platform/crypto/secrets.js';
import { loadMigrations } from '../platform/db/migrate.js';
import { openDatabase } from '../platform/db/open.js';
import type { Migration } from '../platform/db/schema.js';
import { Hooks } from '../platform/hooks.js';
import { JobQueue } from '../platform/jobs/index.js';
import { createLogger } from '../platform/log.js';
import { Mailer } from '../platform/mail/index.js';
import { Outbound } from '../platform/outbound/index.js';
import { Processes } from '../platform/processes/index.js';
import { ClientResolver, RateLimiter } from '../platform/rate-limits/index.js';
import { MiB } from '../platform/sizes.js';
import type { Settings } from '../settings/index.js';
import { loadSecret, prepareDataFolder } from './data-folder.js';
import { featureList } from './features.js';
import { checkSecret, checkStore, readInstallValue, refuseUnfinishedRestore } from './install-identity.js';
import { WorkerLimiter } from './workers/worker-limiter.js';

export interface Install {
  services: Services;
  features: Feature[];
}

export const knownMigrations = (): Promise<Migration[]> => loadMigrations(new URL('./migrations/', import.meta.url));

export interface OpenOptions {
  clock?: Clock | undefined;
  /** For a server's process: how many delivery workers the node has, and which this is. The main process is 0. */
  serving?: { workers: number; number: number };
  processes?: Processes;
}

/** Each worker's pool on PostgreSQL. It mostly answers from memory, and a node may have many. */
const workerConnections = 4;
/** The least that holds a few blocks. */
const smallestCache = 16 * MiB;

/** The processes of a node each cache an S3 store in a folder of their own, and divide the budget. */
function storeSettingsFor(settings: Settings, serving: OpenOptions['serving']): Settings {
  if (!settings.storageUrl || !serving?.workers) return settings;
  const storageCacheBytes = Math.max(smallestCache, Math.floor(settings.storageCacheBytes / (serving.workers + 1)));
  const dataDir = serving.number === 0 ? settings.dataDir : join(settings.dataDir, 'cache', `worker-${serving.number}`);
  return { ...settings, dataDir, storageCacheBytes };
}

/** Opens, migrates and checks an install, without serving it. The caller closes `services.db`. */
export async function openInstall(
  settings: Settings,
  { clock = systemClock, serving, processes = new Processes() }: OpenOptions = {},
): Promise<Install> {
  const log = createLogger(settings.logLevel);
  await prepareDataFolder(settings.dataDir);
  const store = await openStore(storeSettingsFor(settings, serving), { cached: serving !== undefined });
  await refuseUnfinishedRestore(store);
  const db = await openDatabase(
    { ...settings, ...(processes.main && { databaseConnections: workerConnections }) },
    await knownMigrations(),
    log,
  );
  try {
    const secrets = new Secrets(await loadSecret(settings, (await readInstallValue(db, 'secret_proof')) === undefined));
    await checkSecret(db, secrets);
    await checkStore(db, store);
    const blobs = new Blobs(store, new KeyRing(settings.encryptionKey), db, clock);
    const jobs = new JobQueue(clock);
    const hooks = new Hooks();
    const services: Services = {
      settings,
      clock,
      db,
      blobs,
      jobs,
      hooks,
      secrets,
      log,
      processes,
      limiter: processes.main ? new WorkerLimiter(db, clock, processes.main) : new RateLimiter(db, clock),
      clients: new ClientResolver(settings),
      mail: new Mailer(settings, jobs, secrets),
      outbound: new Outbound(settings.allowHosts),
    };
    const features = featureList.map((create) => create(services));
    for (const listener of features.flatMap((feature) => feature.listeners ?? [])) hooks.add(listener);
    return { services, features };
  } catch (error) {
    await db.close();
    throw error;
  }
}

/** For commands that work on the install itself, whether or not a server is running on it. */
export async function withInstall<Result>(
  settings: Settings,
  work: (services: Services) => Promise<Result>,
): Promise<Result> {
  const { services } = await openInstall(settings);
  try {
    return await work(services);
  } finally {
    await services.db.close();
  }
}
