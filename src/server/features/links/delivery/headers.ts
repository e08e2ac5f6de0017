import type { BucketSettings } from '../../../../contract/buckets.js';
import { dispositionFor } from '../../../http/disposition.js';
import { type CacheTagIds, tagHeaders } from '../cdn/index.js';

export const cacheControl = {
  stable: 'public, max-age=300, stale-while-revalidate=3600, stale-if-error=3600, no-transform',
  pinned: 'public, max-age=31536000, immutable, stale-while-revalidate=604800, stale-if-error=604800, no-transform',
  private: 'private, no-store, max-age=0',
};

/** A bucket's `cache_seconds` replaces the stable link's lifetime and its stale allowances. */
export function stableCacheControl({ cache_seconds: seconds }: BucketSettings): string {
  if (seconds === undefined || seconds === null) return cacheControl.stable;
  if (seconds === 0) return 'public, max-age=0, must-revalidate, no-transform';
  return `public, max-age=${seconds}, stale-while-revalidate=${seconds}, stale-if-error=${seconds}, no-transform`;
}

/** No type may run script. A sandbox would stop the PDF viewer and the player of a browser, so those go without. */
function policyFor(mime: string): string {
  if (mime === 'application/pdf') return "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'";
  if (/^(audio|video)\//.test(mime)) return "default-src 'none'; media-src 'self'; style-src 'unsafe-inline'";
  return "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'; sandbox";
}

/** HTML and SVG are downloads unless the bucket says otherwise. */
export function mustDownload(mime: string, settings: BucketSettings): boolean {
  if (mime === 'image/svg+xml') return settings.svg_download_only ?? true;
  return (mime === 'text/html' || mime === 'application/xhtml+xml') && (settings.html_download_only ?? true);
}

export interface Content {
  mime: string;
  filename: string;
  sha256: string;
  download: boolean;
  /** For text; see `charsetFor`. */
  charset?: string | null;
  /** Ranges are advertised for originals only. */
  isVariant?: boolean;
}

/** The headers that describe users' bytes and keep them inert, wherever they are served. */
export function contentHeaders({ mime, filename, sha256, download, charset, isVariant }: Content): string[] {
  const headers = ['Content-Type', charset ? `${mime}; charset=${charset}` : mime];
  headers.push('Content-Disposition', dispositionFor(download ? 'attachment' : 'inline', filename));
  headers.push('ETag', `"${sha256}"`);
  if (!isVariant) headers.push('Accept-Ranges', 'bytes');
  headers.push('Content-Security-Policy', policyFor(mime), 'X-Content-Type-Options', 'nosniff');
  return headers;
}

/** An answer carries the tag of every file that it is made from, so that purging any of them clears it. */
export function cachingHeaders(files: [CacheTagIds, ...CacheTagIds[]], control: string): string[] {
  return ['Cache-Control', control, 'CDN-Cache-Control', control].concat(tagHeaders(files));
}
