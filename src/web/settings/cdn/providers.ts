import type { CdnProvider } from '../../../contract/cdn-providers.js';

export const providerNames: Record<CdnProvider, string> = {
  cloudflare: 'Cloudflare',
  fastly: 'Fastly',
  bunny: 'Bunny',
  http: 'Varnish, or any URL',
};

interface Wording {
  label: string;
  hint: string;
}

/** What each provider calls the two things that it takes, and where to find them. */
export const providerFields: Record<CdnProvider, { target: Wording; token: Wording }> = {
  cloudflare: {
    target: { label: 'Zone ID', hint: '32 hex digits, on the zone’s overview page.' },
    token: { label: 'API token', hint: 'It needs the permission Cache Purge for that zone.' },
  },
  fastly: {
    target: { label: 'Service ID', hint: 'Letters and digits, shown beside the service’s name.' },
    token: { label: 'API token', hint: 'It needs the scope purge_select.' },
  },
  bunny: {
    target: { label: 'Pull zone ID', hint: 'A number. Changing a bucket’s settings clears the whole pull zone.' },
    token: { label: 'API key', hint: 'The account’s key, not a storage zone’s password.' },
  },
  http: {
    target: {
      label: 'URL',
      hint: 'It is sent the tags to purge. Public HTTPS, or a host that the operator has allowed.',
    },
    token: { label: 'Signing secret', hint: 'Any 16 characters or more. Calls are signed with it, as webhooks are.' },
  },
};
