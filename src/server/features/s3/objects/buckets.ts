import { prepared, type Reader } from '../../../platform/db/index.js';
import { KiB, MiB } from '../../../platform/sizes.js';
import { isBucketName } from '../../../settings/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import { cachedLookup } from '../cached-lookup.js';
import type { Call, Visit } from '../call.js';
import { parseConfig, type S3Bucket } from '../config/bucket-config.js';
import { applyCorsRules } from '../cross-origin.js';
import { refuse } from '../protocol/errors.js';
import { encodePath } from '../protocol/uri.js';
import { elements } from '../protocol/xml.js';

const selectBuckets = (db: Reader) =>
  db
    .selectFrom('buckets')
    .leftJoin('s3_bucket_configs', 's3_bucket_configs.bucket_id', 'buckets.id')
    .selectAll('buckets')
    .select('config')
    .where('deleted_at', 'is', null);

const byId = prepared((db, { name }: { name: string }) => selectBuckets(db).where('id', '=', name));
const bySlug = prepared((db, { name }: { name: string }) => selectBuckets(db).where('slug', '=', name));

const looksLikeId = (name: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(name);

export const s3NameOf = ({ id, slug }: Pick<BucketRow, 'id' | 'slug'>): string =>
  slug !== null && isBucketName(slug) ? slug : id;

/** Ids come first, so that nobody can take over a bucket's name by making its id their slug. */
export async function findBucketByName(db: Reader, name: string): Promise<S3Bucket | undefined> {
  if (!isBucketName(name)) return undefined;
  const row = (looksLikeId(name) ? (await byId(db, { name }))[0] : undefined) ?? (await bySlug(db, { name }))[0];
  return row && { ...row, config: parseConfig(row.config) };
}

export async function listS3Buckets(db: Reader, workspaceId: string): Promise<S3Bucket[]> {
  const rows = await selectBuckets(db).where('workspace_id', '=', workspaceId).execute();
  return rows.map((row) => ({ ...row, config: parseConfig(row.config) }));
}

export const mayUse = ({ workspace, appKey }: Call, bucket: BucketRow): boolean =>
  bucket.workspace_id === workspace.id && (appKey.bucketId ?? bucket.id) === bucket.id;

export const lookUpBucket = cachedLookup(
  async (db, name, validity) => {
    const bucket = await findBucketByName(db, name);
    if (bucket) validity.dependOn(bucket.id, bucket.workspace_id);
    return bucket;
  },
  // With room for a long policy and many rules.
  { maxBytes: 16 * MiB, entryBytes: 32 * KiB },
);

export async function requireBucket(visit: Visit, name: string): Promise<S3Bucket> {
  const { request } = visit;
  const bucket = (await lookUpBucket(visit, name)) ?? refuse('NoSuchBucket', undefined, { BucketName: name });
  if (name === request.bucketName) applyCorsRules(request, bucket);
  return bucket;
}

export async function openBucket(call: Call, name: string): Promise<S3Bucket> {
  const bucket = await requireBucket(call, name);
  return mayUse(call, bucket) ? bucket : refuse('AccessDenied');
}

export function requireEveryBucket({ appKey }: Call): void {
  if (appKey.bucketId !== null) refuse('AccessDenied', 'A key for one bucket cannot create or delete buckets');
}

/** The workspace owns everything in it. */
export const ownerFields = ({ workspace }: Call): string =>
  elements({ ID: workspace.id, DisplayName: workspace.name.replace(/\p{Cc}/gu, ' ') });

/** On the endpoint that the request came to. Applications hand this address out as a public object's own. */
export function objectUrl({ services: { settings }, request }: Visit): string {
  const endpoint = request.isOnS3Origin ? settings.s3Url : `${settings.baseUrl}/s3`;
  return `${endpoint}/${request.bucketName}/${encodePath(request.key)}`;
}
