import type { Services } from '../server/features/feature.js';
import type { Settings } from '../server/settings/index.js';

export async function localSettings(): Promise<Settings> {
  const { loadSettings, readEnvironment } = await import('../server/settings/index.js');
  return loadSettings(readEnvironment());
}

/** Works on the install that the settings name, whether or not a server is running on it. */
export async function withLocalInstall<Result>(work: (services: Services) => Promise<Result>): Promise<Result> {
  const { withInstall } = await import('../server/app/open-install.js');
  return withInstall(await localSettings(), work);
}
