import type { DeliveryPolicy } from '../../../../contract/delivery-policy.js';
import { fail } from '../../../http/errors.js';
import type { Services } from '../../feature.js';
import { recordAudit, type WorkspaceActor } from '../events/index.js';
import { settingsOf } from './queries.js';
import type { WorkspaceRow } from './tables.js';
import { saveWorkspace } from './update-workspace.js';

/** An install keeps its files in one place. */
const storageRegion = 'default';
/** Codes that Unicode names, but that are groups, parts of a country or placeholders. */
const notCountries = /^(AC|CP|CQ|DG|EA|EU|EZ|IC|QO|TA|UN|XA|XB|ZZ)$/;

/** Refuses aliases too: a rule for UK would never match a visitor from GB. */
function isCountry(code: string): boolean {
  if (!/^[A-Z]{2}$/.test(code) || notCountries.test(code)) return false;
  const names = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
  return new Intl.Locale(`und-${code}`).region === code && names.of(code) !== undefined;
}

export const policyOf = ({ settings }: Services, workspace: WorkspaceRow): DeliveryPolicy => ({
  ...(settingsOf(workspace).deliveryPolicy ?? { mode: 'all', countries: [] }),
  storageRegion,
  availableStorageRegions: [storageRegion],
  trustedProxyConfigured: settings.trustedProxies.length > 0,
});

export function setPolicy(
  services: Services,
  by: WorkspaceActor,
  wanted: Pick<DeliveryPolicy, 'mode' | 'countries'> & { storageRegion?: string | null | undefined },
): Promise<DeliveryPolicy> {
  if ((wanted.storageRegion ?? storageRegion) !== storageRegion) {
    const message = `The only storage region is "${storageRegion}"`;
    fail(422, { code: 'unsupported_storage_region', message, availableStorageRegions: [storageRegion] });
  }
  const countries = [...new Set(wanted.countries.map((code) => code.trim().toUpperCase()))].sort();
  const unknown = countries.filter((code) => !isCountry(code));
  if (unknown.length > 0) fail(422, `Not two-letter ISO 3166 country codes: ${unknown.join(', ')}`);
  if (wanted.mode !== 'all' && countries.length === 0) fail(422, `The mode ${wanted.mode} needs at least one country`);
  const deliveryPolicy = { mode: wanted.mode, countries };
  return services.db.write(async (tx) => {
    const workspace = await saveWorkspace(tx, by.workspaceId, { settings: { deliveryPolicy } });
    await recordAudit(services, tx, by, { action: 'workspace.delivery_policy_update', metadata: deliveryPolicy });
    return policyOf(services, workspace);
  });
}
