import { ApiError, type Client } from '../../sdk/index.js';
import { CliError } from './exit-codes.js';

const uuid = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}';
const assetIdOrLink = new RegExp(`^(?:(${uuid})$|https?://.*/a/(${uuid}))`, 'i');

export const isIdOrLink = (place: string): boolean => assetIdOrLink.test(place);

export function assetIdIn(place: string): string | undefined {
  const [, id, linked] = assetIdOrLink.exec(place) ?? [];
  return (id ?? linked)?.toLowerCase();
}

export interface RemoteFile {
  assetId: string;
  bucketId: string;
  key: string;
}

export async function listBuckets(client: Client) {
  const buckets = [];
  for await (const bucket of client.buckets.iterate()) buckets.push(bucket);
  return buckets;
}

/** By id, else by slug, else by name. Undefined if there is none. */
export async function findBucket(client: Client, name: string): Promise<string | undefined> {
  const buckets = await listBuckets(client);
  const exact = buckets.find(({ id }) => id === name) ?? buckets.find(({ slug }) => slug === name);
  const matches = exact ? [exact] : buckets.filter((bucket) => bucket.name.normalize() === name.normalize());
  if (matches.length > 1) {
    const ids = matches.map(({ id }) => id).join(', ');
    throw new CliError('usage', `Several buckets are named "${name}". Give one of their ids: ${ids}`);
  }
  return matches[0]?.id;
}

/** Splits `BUCKET/folder/name`. */
export function splitRemotePath(place: string): { bucket: string; path: string } {
  if (/^https?:\/\//i.test(place))
    throw new CliError('usage', `${place} is not a file's permanent link. Give BUCKET/path.`);
  const [bucket = '', ...rest] = place.split('/');
  if (['', '.', '..'].includes(bucket)) throw new CliError('usage', `"${place}" must begin with a bucket's name.`);
  return { bucket, path: rest.filter((segment) => segment !== '' && segment !== '.').join('/') };
}

export async function resolveRemotePath(client: Client, place: string): Promise<{ bucketId: string; path: string }> {
  const { bucket, path } = splitRemotePath(place);
  const bucketId = await findBucket(client, bucket);
  if (!bucketId) throw new CliError('notFound', `There is no bucket "${bucket}". \`holdfast ls\` lists them.`);
  return { bucketId, path };
}

export const asPrefix = (path: string): string => path && `${path}/`;

/** A file, given as `BUCKET/key`, as its asset id or as its link. */
export async function resolveFile(client: Client, file: string): Promise<RemoteFile> {
  const assetId = assetIdIn(file);
  try {
    if (assetId) {
      const { bucketId, key } = await client.files.stat(assetId);
      return { assetId, bucketId, key };
    }
    if (splitRemotePath(file).path === '')
      throw new CliError('usage', 'Name a file as BUCKET/key, by its id or by its link.');
    const { bucketId, path: key } = await resolveRemotePath(client, file);
    return { assetId: (await client.files.statKey(bucketId, { key })).objectAssetId, bucketId, key };
  } catch (error) {
    throw error instanceof ApiError && error.status === 404
      ? new CliError('notFound', `There is no file ${file}.`)
      : error;
  }
}
