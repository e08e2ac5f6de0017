import type { CdnProvider } from '../../../../contract/cdn-providers.js';
import { signatureHeaders } from '../../../platform/crypto/call-signature.js';
import { newId } from '../../../platform/ids.js';
import { assetTag } from './tags.js';

export interface Purge {
  /** The connection's own address, or else the provider's. */
  url: string;
  zone: string;
  token: string;
  tags: string[];
  now: number;
}

/** The fields in which the providers' JSON answers explain themselves. */
export interface Answer {
  success?: unknown;
  errors?: { message?: unknown }[];
  msg?: unknown;
  Message?: unknown;
}

interface Provider {
  apiUrl: string;
  /** The most tags in one call. */
  batchSize: number;
  /** A POST of JSON. */
  request(purge: Purge): { url: string; headers: Record<string, string>; body: string };
  /** The provider's own words for a refusal. */
  reason?(answer: Answer): unknown;
  /** For a provider whose status alone does not say that it worked. */
  confirms?(answer: Answer): boolean;
}

const under = (base: string, path: string): string => base.replace(/\/$/, '') + path;

export const providers: Record<CdnProvider, Provider> = {
  http: {
    apiUrl: '',
    // The header then stays within the 8 KiB that Varnish and nginx take.
    batchSize: 100,
    request({ url, token, tags, now }) {
      const id = newId();
      const body = JSON.stringify({ id, type: 'cdn.purge', tags });
      return { url, headers: { ...signatureHeaders(token, id, body, now), 'Surrogate-Key': tags.join(' ') }, body };
    },
  },
  // https://developers.cloudflare.com/api/cache/methods/purge/
  cloudflare: {
    apiUrl: 'https://api.cloudflare.com/client/v4',
    batchSize: 100,
    request: ({ url, zone, token, tags }) => ({
      url: under(url, `/zones/${zone}/purge_cache`),
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify({ tags }),
    }),
    reason: ({ errors }) => errors?.[0]?.message,
    confirms: ({ success }) => success === true,
  },
  // https://github.com/fastly/fastly-js/blob/main/docs/PurgeApi.md
  fastly: {
    apiUrl: 'https://api.fastly.com',
    // It takes 256, but at the default rate this keeps within its 100,000 purges an hour.
    batchSize: 50,
    // Not a soft purge, after which a file that has become private could still be served as stale.
    request: ({ url, zone, token, tags }) => ({
      url: under(url, `/service/${zone}/purge`),
      headers: { 'Fastly-Key': token },
      body: JSON.stringify({ surrogate_keys: tags }),
    }),
    reason: ({ msg }) => msg,
  },
  // https://docs.bunny.net/cdn/purge-cache
  bunny: {
    apiUrl: 'https://api.bunny.net',
    batchSize: 1,
    // Its answers carry the file's tag only, so anything wider clears the pull zone, which a call without a tag does.
    request: ({ url, zone, token, tags: [tag] }) => ({
      url: under(url, `/pullzone/${zone}/purgeCache`),
      headers: { AccessKey: token },
      body: JSON.stringify(tag?.startsWith(assetTag('')) ? { CacheTag: tag } : {}),
    }),
    reason: ({ Message }) => Message,
  },
};
