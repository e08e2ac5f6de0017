export const cdnProviders = ['http', 'cloudflare', 'fastly', 'bunny'] as const;
export type CdnProvider = (typeof cdnProviders)[number];

/** A connection calls at most twice a second. */
export const maxCallsPerMinute = 120;

/** Cloudflare's is that of its free plan. Bunny's stays within its allowance for prefix purges, the stricter kind. */
export const defaultCallsPerMinute: Record<CdnProvider, number> = {
  http: maxCallsPerMinute,
  cloudflare: 5,
  fastly: 30,
  bunny: 20,
};
