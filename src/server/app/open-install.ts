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
import { ClientResolver, RateLimiter } from '../platform/rate-limits/index.js';
import type { Settings } from '../settings/index.js';
import { loadSecret, prepareDataFolder } from './data-folder.js';
import { featureList } from './features.js';
import { checkSecret, checkStore, readInstallValue, refuseUnfinishedRestore } from './install-identity.js';

export interface Install {
  services: Services;
  features: Feature[];
}

export const knownMigrations = (): Promise<Migration[]> => loadMigrations(new URL('./migrations/', import.meta.url));

/** Opens, migrates and checks an install, without serving it. The caller closes `services.db`. */
export async function openInstall(
  settings: Settings,
  { clock = systemClock, serving = false }: { clock?: Clock | undefined; serving?: boolean } = {},
): Promise<Install> {
  const log = createLogger(settings.logLevel);
  await prepareDataFolder(settings.dataDir);
  const store = await openStore(settings, { cached: serving });
  await refuseUnfinishedRestore(store);
  const db = await openDatabase(settings, await knownMigrations(), log);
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
      limiter: new RateLimiter(db, clock),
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
