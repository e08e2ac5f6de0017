import { prepared, QueryCache, type Reader } from '../../../platform/db/index.js';
import { perServer } from '../../feature.js';
import { type BucketRow, findBucket } from '../../library/buckets/index.js';
import type { Call } from '../call.js';
import { refuse } from '../protocol/errors.js';
import { elements } from '../protocol/xml.js';

const bySlug = prepared((db, { slug }: { slug: string }) =>
  db.selectFrom('buckets').selectAll().where('slug', '=', slug).where('deleted_at', 'is', null),
);

const looksLikeId = (name: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(name);

/** Amazon's rule: a name that can stand in a host name, and is no IP address. */
export const isBucketName = (name: string): boolean =>
  /^[a-z\d][a-z\d.-]{1,61}[a-z\d]$/.test(name) && !/\.[.-]|-\.|^\d+(\.\d+){3}$/.test(name);

export const s3NameOf = ({ id, slug }: Pick<BucketRow, 'id' | 'slug'>): string =>
  slug !== null && isBucketName(slug) ? slug : id;

/** Ids come first, so that nobody can take over a bucket's name by making its id their slug. */
export async function findBucketByName(db: Reader, name: string): Promise<BucketRow | undefined> {
  if (!isBucketName(name)) return undefined;
  return (looksLikeId(name) ? await findBucket(db, name) : undefined) ?? (await bySlug(db, { slug: name }))[0];
}

export const mayUse = ({ workspace, appKey }: Call, bucket: BucketRow): boolean =>
  bucket.workspace_id === workspace.id && (appKey.bucketId ?? bucket.id) === bucket.id;

/** SQLite has one node, whose every commit empties the cache. Among several nodes, a stale answer would show. */
const bucketLookup = perServer(({ db }) => {
  const get = (name: string) => findBucketByName(db.read, name);
  return db.dialect === 'sqlite' ? new QueryCache(db, get, 500) : { get };
});

export async function openBucket(call: Call, name: string): Promise<BucketRow> {
  const bucket = await bucketLookup(call.services).get(name);
  if (!bucket) refuse('NoSuchBucket', undefined, { BucketName: name });
  return mayUse(call, bucket) ? bucket : refuse('AccessDenied');
}

export function requireEveryBucket({ appKey }: Call): void {
  if (appKey.bucketId !== null) refuse('AccessDenied', 'A key for one bucket cannot create or delete buckets');
}

/** The workspace owns everything in it. */
export const ownerFields = ({ workspace }: Call): string =>
  elements({ ID: workspace.id, DisplayName: workspace.name.replace(/\p{Cc}/gu, ' ') });
