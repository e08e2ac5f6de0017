import { isIPv6 } from 'node:net';
import { withInstall } from '../../server/app/open-install.js';
import { errorMessage } from '../../server/platform/errors.js';
import type { Settings } from '../../server/settings/index.js';
import { checkBackups } from './backups.js';
import type { Check } from './check.js';
import { checkAddress } from './proxy.js';
import { fetchWithoutRedirects } from './requests.js';
import { checkRoundTrip } from './round-trip.js';
import { checkStoredFiles } from './stored-files.js';

function ownListener({ host, port }: Settings): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

const isHealthy = (origin: string): Promise<boolean> =>
  fetchWithoutRedirects(`${origin}/healthz`)
    .then(async (answer) => ((await answer.json()) as { status?: string }).status === 'ok')
    .catch(() => false);

/** The install is opened only once a server answers, since opening one that is not there would create it. */
export const checkPublicUrls: Check = async (settings) => {
  const name = 'Public addresses';
  if (!(await isHealthy(ownListener(settings))) && !(await isHealthy(settings.baseUrl))) {
    return { name, status: 'off', detail: `no server answers at ${settings.baseUrl}; start it to have them tried` };
  }
  return withInstall(settings, async (services) => {
    const addresses = await Promise.all((['base', 'delivery', 's3'] as const).map((at) => checkAddress(services, at)));
    return [
      ...addresses.flat(),
      await checkRoundTrip(services),
      await checkStoredFiles(services),
      await checkBackups(services),
    ];
  }).catch((error) => ({ name, status: 'problem', detail: errorMessage(error) }));
};
