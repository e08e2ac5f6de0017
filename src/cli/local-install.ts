import { existsSync } from 'node:fs';
import type { Services } from '../server/features/feature.js';
import type { Settings } from '../server/settings/index.js';
import { note } from './client/output.js';

export async function localSettings(): Promise<Settings> {
  const { loadSettings, readEnvironment, unknownSettings } = await import('../server/settings/index.js');
  const environment = readEnvironment();
  // Said first, since a misspelt name may be why the rest is refused.
  for (const warning of unknownSettings(Object.keys(environment))) note(`holdfast: warning: ${warning}`);
  return loadSettings(environment);
}

/** Works on the install that the settings name, whether or not a server is running on it. */
export async function withLocalInstall<Result>(work: (services: Services) => Promise<Result>): Promise<Result> {
  const { withInstall } = await import('../server/app/open-install.js');
  return withInstall(await localSettings(), work);
}

/** Run from the wrong folder, as cron does, a command would otherwise make an empty install and report success on it. */
export async function withExistingInstall<Result>(
  work: (services: Services) => Promise<Result>,
  given?: Settings,
): Promise<Result> {
  const settings = given ?? (await localSettings());
  const { databaseUrl, dataDir } = settings;
  const [place, setting] = databaseUrl ? ['this database', 'HOLDFAST_DATABASE_URL'] : [dataDir, 'HOLDFAST_DATA_DIR'];
  const refusal = new Error(
    `There is no install with an account in ${place}. Check ${setting} and the working folder.`,
  );
  if (!databaseUrl && !existsSync(dataDir)) throw refusal;
  const { withInstall } = await import('../server/app/open-install.js');
  const { isInUse } = await import('../server/app/install-identity.js');
  return withInstall(settings, async (services) => {
    if (!(await isInUse(services.db.read))) throw refusal;
    return work(services);
  });
}
