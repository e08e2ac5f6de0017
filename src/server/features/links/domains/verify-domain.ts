import type { Domain } from '../../../../contract/domains.js';
import { fail } from '../../../http/errors.js';
import { day, minute } from '../../../platform/clock.js';
import { newToken } from '../../../platform/crypto/tokens.js';
import { toFlag } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { OutboundError } from '../../../platform/outbound/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import { domainNetwork } from './dns.js';
import { getDomain, recordOf, toDomain } from './manage-domains.js';
import { probePrefix, proofFor } from './route-by-host.js';
import type { DomainRow } from './tables.js';

export async function verifyDomain(services: Services, by: WorkspaceActor, id: string): Promise<Domain> {
  const { db, clock } = services;
  const row = await getDomain(db.read, by.workspaceId, id);
  if (row.verified_at === null) {
    const verification = recordOf(row);
    if (!(await domainNetwork(services).textRecordsOf(verification.name)).includes(verification.value)) {
      const message = `The TXT record ${verification.name} is not visible yet. DNS changes can take some minutes.`;
      fail(409, { code: 'domain_verification_pending', message, verification });
    }
    await db.write(async (tx) => {
      await tx.updateTable('delivery_domains').set({ verified_at: clock.now() }).where('id', '=', row.id).execute();
      await recordAudit(services, tx, by, { action: 'workspace.domain_verify', metadata: { hostname: row.hostname } });
    });
  }
  await checkEdge(services, row);
  return toDomain(services, await getDomain(db.read, by.workspaceId, id));
}

/** Why a visitor's request to the host name would not reach this install; null if it would. */
async function edgeProblem(services: Services, hostname: string, signal?: AbortSignal): Promise<string | null> {
  const url = new URL(probePrefix + newToken(), services.settings.deliveryUrl);
  url.hostname = hostname;
  try {
    const response = await domainNetwork(services).outbound.request(url.href, { plainHttp: true, signal });
    const isOurs = String(await response.bytes()).includes(proofFor(services, hostname, url.pathname));
    return isOurs ? null : `${url.origin} answered with ${response.status}, but not from this server`;
  } catch (error) {
    if (error instanceof OutboundError) return error.message;
    throw error;
  }
}

async function checkEdge(services: Services, { id, hostname }: DomainRow, signal?: AbortSignal): Promise<void> {
  const edge_error = await edgeProblem(services, hostname, signal);
  const result = { edge_error, ready: toFlag(edge_error === null), checked_at: services.clock.now() };
  await services.db.write((tx) => tx.updateTable('delivery_domains').set(result).where('id', '=', id).execute());
}

/** Domains that are not ready are tried at each round, and the others daily, so that the flag stays true to life. */
export const recheckDomains = (services: Services): Chore => ({
  name: 'domains.recheck',
  every: 5 * minute,
  async run(signal) {
    const due = await services.db.read
      .selectFrom('delivery_domains')
      .selectAll()
      .where('verified_at', 'is not', null)
      .where((eb) => eb.or([eb('ready', '=', 0), eb('checked_at', '<', services.clock.now() - day)]))
      .orderBy('checked_at')
      .limit(20)
      .execute();
    await Promise.all(due.map((row) => checkEdge(services, row, signal)));
  },
});
