import { pageContext } from '../lib/context.js';

/** A key's name and its folder, which ends in a slash or is empty. */
export const nameOf = (key: string): string => key.replace(/\/$/, '').split('/').at(-1) as string;
export const parentOf = (key: string): string => key.slice(0, key.replace(/\/$/, '').lastIndexOf('/') + 1);

/** The folder goes in the query: a browser would rewrite `..` and `%` in a path. */
export const folderPath = (bucketId: string, path = ''): string =>
  `/buckets/${bucketId}${path && `?path=${encodeURIComponent(path).replaceAll('%2F', '/')}`}`;

export const filePath = (assetId: string, tab?: string): string => `/files/${assetId}${tab ? `/${tab}` : ''}`;

/** A file's permanent link. Parameters without a value are left out. */
export function linkTo(assetId: string, query: Record<string, string | number | null | undefined> = {}): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `${pageContext.deliveryUrl}/a/${assetId}${search && `?${search}`}`;
}
