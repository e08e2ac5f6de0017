// Apart from the schemas, so that the command line and the dashboard need not load zod.
export const maxScanPages = 200;
export const maxScanMedia = 5000;
export const mediaTypes = ['image', 'video', 'audio', 'document', 'font'] as const;
export type MediaType = (typeof mediaTypes)[number];
export const mapFormats = ['json', 'csv', 'nginx', 'caddy', 'netlify'] as const;
export type MapFormat = (typeof mapFormats)[number];
