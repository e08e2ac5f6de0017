import { z } from 'zod';
import { access } from './access.js';
import { flag, id, items, timestamp } from './common.js';
import { operation } from './operation.js';

export const domain = z.object({
  id,
  hostname: z.string(),
  status: z.enum(['pending', 'verified']),
  verification: z.object({ type: z.literal('TXT'), name: z.string(), value: z.string() }),
  cnameTarget: z.string(),
  verifiedAt: timestamp.nullable(),
  edgeStatus: z.enum(['waiting_for_ownership', 'manual_setup_required', 'active']),
  edgeError: z.string().nullable().describe('Why the last request to the host name did not reach this server'),
  deliveryReady: z.boolean(),
  createdAt: timestamp,
});
export type Domain = z.output<typeof domain>;

export const domainOperations = {
  listDomains: operation({
    method: 'GET',
    path: '/api/platform/domains',
    summary: 'List delivery domains, oldest first',
    access: access.administer,
    scope: 'workspace:read',
    cost: 'read',
    response: items(domain),
  }),
  addDomain: operation({
    method: 'POST',
    path: '/api/platform/domains',
    summary: 'Add a delivery domain',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({ hostname: z.string().max(2048) }),
    status: 201,
    response: domain,
    errors: { 409: '`delivery_domain_claimed` or `feature_limit_reached`', 422: '`invalid_delivery_domain`' },
  }),
  verifyDomain: operation({
    method: 'POST',
    path: '/api/platform/domains/{domain_id}/verify',
    summary: 'Look up the TXT record, then check that the host name reaches this server',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    response: domain,
    errors: { 404: 'No such domain.', 409: '`domain_verification_pending`' },
  }),
  removeDomain: operation({
    method: 'DELETE',
    path: '/api/platform/domains/{domain_id}',
    summary: 'Remove a delivery domain',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    errors: { 404: 'No such domain.' },
  }),
  askDomain: operation({
    method: 'GET',
    path: '/api/public/domains/ask',
    summary: 'Say whether a proxy may get a certificate for a host name',
    description: "The `ask` endpoint of Caddy's on-demand TLS.",
    access: access.public,
    query: z.object({ domain: z.string().max(253) }),
    response: flag('allowed'),
    errors: { 404: 'It is not a verified delivery domain.' },
  }),
};
