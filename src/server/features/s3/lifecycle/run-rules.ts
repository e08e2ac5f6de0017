import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { SelectQueryBuilder } from 'kysely';
import type { LifecycleRule } from '../../../../contract/s3-buckets.js';
import { day, hour } from '../../../platform/clock.js';
import { type Reader, startsWith, type Tables } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { detailsColumn, pairsOfTags, parseDetails } from '../../library/details/index.js';
import { discardFile, pendingWritesAt, removeVersion, whyVersionIsNeeded } from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { parseAttributes } from '../objects/attributes.js';
import { findBucketByName } from '../objects/buckets.js';
import { activeRules, covers, dueAfter, erasesVersions, expiryOf } from './expiry.js';

const keysPerStep = 100;

interface Run {
  services: Services;
  bucket: S3Bucket;
  rule: LifecycleRule;
  now: number;
}

type KeyQuery = SelectQueryBuilder<Tables, 'files' | 'object_versions', { key: string }>;

/** What a rule does with one page of keys: `find` names what is due there, and `remove` deletes it. */
interface Action<Due> {
  /** Selects each key of the bucket that the action may bear on. */
  keys(db: Reader, run: Run): KeyQuery;
  find(db: Reader, run: Run, keys: string[]): Promise<Due[]>;
  remove(tx: LockedTx, run: Run, due: Due): Promise<void>;
}

const byRule = ({ workspace_id }: S3Bucket) => ({ workspaceId: workspace_id, userId: null, keyId: null });

const liveFiles = (db: Reader, { bucket }: Run) =>
  db.selectFrom('files').where('bucket_id', '=', bucket.id).where('trashed_at', 'is', null);

async function findExpired(db: Reader, run: Run, keys: string[]) {
  const files = await liveFiles(db, run).selectAll().select(detailsColumn).where('key', 'in', keys).execute();
  return files.filter(({ key, current_size: size, updated_at: modifiedAt, details }) => {
    const expiry = expiryOf([run.rule], { key, size, modifiedAt, tags: pairsOfTags(parseDetails(details).tags) });
    return expiry !== undefined && expiry.at <= run.now;
  });
}

const expireObjects: Action<Awaited<ReturnType<typeof findExpired>>[number]> = {
  keys: (db, run) => liveFiles(db, run).select('key'),
  find: findExpired,
  async remove(tx, { services, bucket }, file) {
    // The rule is about the old bytes, and must not take the link from new ones that have been accepted.
    if ((await pendingWritesAt(tx, bucket.id, file.key)).length > 0) return;
    // Expiry is on purpose, so a later upload to the key does not get the old link.
    await discardFile(services, tx, byRule(bucket), file);
  },
};

const versionsIn = (db: Reader, { bucket }: Run) => db.selectFrom('object_versions').where('bucket_id', '=', bucket.id);

async function findOutdated(db: Reader, run: Run, keys: string[]) {
  const { rule, now } = run;
  const rows = await versionsIn(db, run)
    .leftJoin('revisions', 'revisions.id', 'object_versions.revision_id')
    .selectAll('object_versions')
    .select(['byte_size', 'attributes'])
    .where('key', 'in', keys)
    .orderBy('key')
    .orderBy('rank', 'desc')
    .execute();
  // A rule from before the bucket was protected waits until it no longer is.
  const expiresNoncurrent = erasesVersions(rule) && !bucketSettingsOf(run.bucket).protected;
  let newer = 0;
  const outdated = rows.filter((row, index) => {
    const { key, byte_size, attributes, modified_at: modifiedAt } = row;
    const successor = rows[index - 1]?.key === key ? rows[index - 1] : undefined;
    newer = successor ? newer + 1 : 0;
    if (!covers(rule, { key, size: byte_size ?? 0, modifiedAt, tags: parseAttributes(attributes).tags ?? [] }))
      return false;
    if (successor) {
      const isOld = rule.noncurrentDays === null || dueAfter(successor.created_at, rule.noncurrentDays) <= now;
      return expiresNoncurrent && isOld && newer > (rule.noncurrentKept ?? 0);
    }
    const isLoneMarker = row.revision_id === null && rows[index + 1]?.key !== key;
    const isExpired = rule.expireAfterDays !== null && dueAfter(row.created_at, rule.expireAfterDays) <= now;
    return isLoneMarker && (rule.removesLoneMarkers || isExpired);
  });
  // Oldest first, since a version's age is counted from the one that follows it.
  return outdated.reverse();
}

const expireVersions: Action<Awaited<ReturnType<typeof findOutdated>>[number]> = {
  keys: (db, run) => versionsIn(db, run).select('key').distinct(),
  find: findOutdated,
  async remove(tx, { services, bucket }, version) {
    if (!(await whyVersionIsNeeded(services, tx, version)))
      await removeVersion(services, tx, byRule(bucket), bucket, version);
  },
};

async function pageOfKeys(query: KeyQuery, prefix: string, after: string): Promise<string[]> {
  const page = query.where(startsWith('key', prefix)).where('key', '>', after).orderBy('key').limit(keysPerStep);
  return (await page.execute()).map(({ key }) => key);
}

/** Looks without the workspace's lock, and takes that only for a page on which something is due. */
async function apply<Due>(action: Action<Due>, run: Run, signal: AbortSignal): Promise<void> {
  const { db } = run.services;
  for (let after = ''; !signal.aborted; ) {
    const keys = await pageOfKeys(action.keys(db.read, run), run.rule.prefix, after);
    if (keys.length === 0) return;
    let hasMore = (await action.find(db.read, run, keys)).length > 0;
    while (hasMore && !signal.aborted) {
      hasMore = await writeLocked(db, run.bucket.workspace_id, async (tx) => {
        const bucket = await findBucketByName(tx, run.bucket.id);
        const stillHolds = bucket && activeRules(bucket).some((rule) => isDeepStrictEqual(rule, run.rule));
        if (!stillHolds) return false;
        const due = await action.find(tx, { ...run, bucket }, keys);
        for (const each of due.slice(0, keysPerStep)) await action.remove(tx, { ...run, bucket }, each);
        // What could not be removed is still due, and must not keep the page going.
        return due.length > keysPerStep && (await action.find(tx, run, keys)).length < due.length;
      });
    }
    after = keys.at(-1) as string;
    // SQLite answers without leaving the event loop, so other requests get their turn here.
    await setImmediate();
  }
}

/** Marks them as expired, which hides them at once. The chore for expired uploads then frees their parts. */
async function abortUploads({ services, bucket, rule, now }: Run, days: number): Promise<void> {
  await services.db.write((tx) =>
    tx
      .updateTable('s3_uploads')
      .set({ expires_at: now })
      .where('bucket_id', '=', bucket.id)
      .where(startsWith('key', rule.prefix))
      .where('outcome', 'is', null)
      .where('expires_at', '>', now)
      .where('created_at', '<=', (Math.floor(now / day) - days) * day)
      .execute(),
  );
}

async function runRules(services: Services, bucket: S3Bucket, signal: AbortSignal): Promise<void> {
  for (const rule of activeRules(bucket)) {
    const run = { services, bucket, rule, now: services.clock.now() };
    if (rule.expireAfterDays || rule.expireOn) await apply(expireObjects, run, signal);
    if (bucket.versioning) await apply(expireVersions, run, signal);
    if (rule.abortUploadsAfterDays) await abortUploads(run, rule.abortUploadsAfterDays);
  }
}

export const runLifecycleRules = (services: Services): Chore => ({
  name: 's3-lifecycle',
  every: hour,
  async run(signal) {
    const { db, log } = services;
    const configured = db.read
      .selectFrom('s3_bucket_configs')
      .select('bucket_id')
      .where('config', 'like', '%"lifecycle":%');
    for (const { bucket_id } of await configured.execute()) {
      const bucket = await findBucketByName(db.read, bucket_id);
      if (!bucket) continue;
      // One bucket's failure must not hold up the rules of all that follow it.
      await runRules(services, bucket, signal).catch((err) =>
        log.error({ err, bucketId: bucket_id }, 'lifecycle rules failed'),
      );
    }
  },
});
