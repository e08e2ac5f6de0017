import { z } from 'zod';
import { access } from './access.js';
import { operation } from './operation.js';

const mode = z.enum(['all', 'allow', 'deny']);

export const deliveryPolicy = z.object({
  mode,
  countries: z.array(z.string()),
  storageRegion: z.string(),
  availableStorageRegions: z.array(z.string()),
  trustedProxyConfigured: z.boolean().describe('Without one no country is known, so `allow` and `deny` block everyone'),
});
export type DeliveryPolicy = z.output<typeof deliveryPolicy>;

export const deliveryPolicyOperations = {
  getDeliveryPolicy: operation({
    method: 'GET',
    path: '/api/platform/delivery-policy',
    summary: 'Get the countries that files are delivered to',
    access: access.administer,
    scope: 'workspace:read',
    cost: 'read',
    response: deliveryPolicy,
  }),
  setDeliveryPolicy: operation({
    method: 'PUT',
    path: '/api/platform/delivery-policy',
    summary: 'Set the countries that files are delivered to',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({
      mode: mode.default('all'),
      countries: z.array(z.string().max(100)).max(249).default([]).describe('Two-letter ISO 3166 codes'),
      storageRegion: z.string().max(100).nullish(),
    }),
    response: deliveryPolicy,
    errors: { 422: 'No country, an unknown one, or `unsupported_storage_region`.' },
  }),
};
