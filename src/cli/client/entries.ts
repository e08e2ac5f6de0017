import type { Client } from '../../sdk/index.js';
import { CliError } from './exit-codes.js';
import { asPrefix, isIdOrLink, type RemoteFile, resolveFile, resolveRemotePath } from './remote.js';

export interface RemoteFolder {
  assetId?: undefined;
  bucketId: string;
  /** With a trailing slash; empty for the whole bucket. */
  key: string;
}

export type RemoteEntry = RemoteFile | RemoteFolder;

export const nameOf = ({ key }: RemoteEntry): string => key.replace(/\/$/, '').replace(/^.*\//s, '');

export async function hasFolder(client: Client, bucketId: string, path: string): Promise<boolean> {
  if (path === '') return true;
  const prefix = path.slice(0, path.lastIndexOf('/') + 1);
  // Folders come first, so the pages of files need not be read.
  for (let cursor: string | undefined; ; ) {
    const page = await client.files.list(bucketId, { prefix, limit: 1000, cursor });
    if (page.folders.some((folder) => folder.path === asPrefix(path))) return true;
    if (page.items.length > 0 || !page.nextCursor) return false;
    cursor = page.nextCursor;
  }
}

/** A file as `resolveFile` takes it, or else a folder. A trailing slash chooses the folder where there are both. */
export async function resolveEntry(client: Client, place: string): Promise<RemoteEntry> {
  if (isIdOrLink(place)) return resolveFile(client, place);
  const { bucketId, path } = await resolveRemotePath(client, place);
  if (path !== '' && !place.endsWith('/')) {
    const file = await resolveFile(client, place).catch((error) => {
      if (!(error instanceof CliError && error.kind === 'notFound')) throw error;
    });
    if (file) return file;
  }
  if (await hasFolder(client, bucketId, path)) return { bucketId, key: asPrefix(path) };
  throw new CliError('notFound', `There is no file or folder ${place}.`);
}

export async function resolveEntries(client: Client, places: string[]): Promise<RemoteEntry[]> {
  const entries: RemoteEntry[] = [];
  for (const place of places) entries.push(await resolveEntry(client, place));
  return entries;
}
