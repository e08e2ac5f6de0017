import { sql } from 'kysely';
import type { Reader } from '../../../platform/db/index.js';
import { rankOfVersion } from '../../library/files/index.js';
import { canExist } from '../objects/keys.js';
import { type ListedObject, readKeys, readMarkers } from './read-keys.js';
import { compareKeys, type KeySpan, type PageRequest, rollUp, walkKeys } from './walk.js';

export interface ListedVersion {
  key: string;
  version_id: string;
  /** Null for a delete marker, as `size` is. */
  md5: string | null;
  size: number | null;
  modified_at: number;
  isLatest: boolean;
}

export interface VersionPage {
  versions: ListedVersion[];
  prefixes: string[];
  next: { key: string; version_id?: string } | undefined;
}

const asOnlyVersion = (object: ListedObject): ListedVersion => ({ ...object, version_id: 'null', isLatest: true });

/** In a bucket that never had versioning, each object is its own only version. Revisions do not show. */
export async function readObjectsAsVersions(db: Reader, bucketId: string, wanted: PageRequest): Promise<VersionPage> {
  const { rows, prefixes, next } = await walkKeys(wanted, (span) => readKeys(db, bucketId, span));
  return {
    versions: rows.map(asOnlyVersion),
    prefixes,
    next: next === undefined ? next : { key: next, version_id: 'null' },
  };
}

const versionsIn = (db: Reader, bucketId: string) => db.selectFrom('object_versions').where('bucket_id', '=', bucketId);

/** Keys that have a log, and folder markers, which have none. */
async function readVersionedKeys(
  db: Reader,
  bucketId: string,
  span: KeySpan,
): Promise<{ key: string; marker?: ListedObject }[]> {
  const { from, to, limit } = span;
  const logged = versionsIn(db, bucketId).select('key').distinct().where('key', '>=', from).where('key', '<', to);
  const keys = await logged.orderBy('key').limit(limit).execute();
  const markers = (await readMarkers(db, bucketId, span)).map((marker) => ({ key: marker.key, marker }));
  return [...keys, ...markers].sort((a, b) => compareKeys(a.key, b.key)).slice(0, limit);
}

/** Where a listing goes on within a key. If the version `null` has gone since, that is at the key's latest. */
async function rankAfter(db: Reader, bucketId: string, key: string, versionId: string): Promise<number> {
  const named = versionsIn(db, bucketId).select('rank').where('key', '=', key).where('version_id', '=', versionId);
  return rankOfVersion(versionId) ?? (await named.executeTakeFirst())?.rank ?? Number.MAX_SAFE_INTEGER;
}

/** One page, by key and then newest first. With `afterVersion` it begins within the key `wanted.after`. */
export async function readVersions(
  db: Reader,
  bucketId: string,
  wanted: PageRequest,
  afterVersion: string,
): Promise<VersionPage> {
  const { after, prefix, limit } = wanted;
  // The walk pages through keys. Each has at least one version, so a page of keys fills a page of versions.
  const walked = await walkKeys(wanted, (span) => readVersionedKeys(db, bucketId, span));
  const isLatest = sql<number>`case when exists (select 1 from object_versions as newer
    where newer.bucket_id = object_versions.bucket_id and newer.key = object_versions.key
    and newer.rank > object_versions.rank) then 0 else 1 end`;
  const described = versionsIn(db, bucketId)
    .leftJoin('revisions', 'revisions.id', 'object_versions.revision_id')
    .select(['key', 'version_id', 'md5', 'byte_size as size', 'modified_at', isLatest.as('is_latest')])
    .orderBy('key')
    .orderBy('rank', 'desc')
    .limit(limit + 1);

  const resumes = afterVersion !== '' && canExist(after) && after.startsWith(prefix) && !rollUp(after, wanted);
  const rest = resumes
    ? await described
        .where('key', '=', after)
        .where('rank', '<', await rankAfter(db, bucketId, after, afterVersion))
        .execute()
    : [];
  const keys = walked.rows.map(({ key }) => key);
  const following = keys.length > 0 ? await described.where('key', 'in', keys).execute() : [];

  const entries: { key: string; version?: ListedVersion }[] = [
    ...[...rest, ...following].map((row) => ({ key: row.key, version: { ...row, isLatest: row.is_latest === 1 } })),
    ...walked.rows.flatMap(({ key, marker }) => (marker ? [{ key, version: asOnlyVersion(marker) }] : [])),
    ...walked.prefixes.map((key) => ({ key })),
  ];
  const page = entries.sort((a, b) => compareKeys(a.key, b.key)).slice(0, limit);
  const last = walked.next !== undefined || entries.length > limit ? page.at(-1) : undefined;
  return {
    versions: page.flatMap(({ version }) => version ?? []),
    prefixes: page.filter(({ version }) => !version).map(({ key }) => key),
    next: last?.version ?? last,
  };
}
