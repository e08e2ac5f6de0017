import { sql } from 'kysely';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type BucketRow, bucketSettingsOf } from '../buckets/index.js';
import { revisionsNeeded } from './hooks.js';
import { getFile, getRevision, isClean } from './queries.js';
import type { FileRow } from './tables.js';

/** A longer backlog, as after the setting is first made, goes with the next revisions. */
const mostAtOnce = 500;

/** Applies `keep_revisions` to a file that has just got a published revision. */
export async function pruneRevisions(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  bucket: BucketRow,
  file: FileRow,
): Promise<void> {
  const keep = bucketSettingsOf(bucket).keep_revisions;
  if (!keep) return;
  const published = tx
    .selectFrom('revisions')
    .select('number')
    .where('file_id', '=', file.id)
    .where('published_at', 'is not', null);
  const newestSurplus = await published.orderBy('number', 'desc').limit(1).offset(keep).executeTakeFirst();
  if (!newestSurplus) return;

  const needs = (await services.hooks.fire(tx, revisionsNeeded, { fileId: file.id })).flat();
  const spared = [file.current_number, ...needs.map((need) => need.number)];
  // Until the new bytes prove clean, the last ones that did are all there is to go back to.
  if (!isClean((await getRevision(tx, file)).scan_status)) {
    const { fallback_number } = await getFile(tx, file.workspace_id, file.id);
    if (fallback_number !== null) spared.push(fallback_number);
  }
  const versions = tx
    .selectFrom('object_versions')
    .select('rank')
    .where('revision_id', '=', sql.ref<string>('revisions.id'));
  const surplus = published
    .where('number', '<=', newestSurplus.number)
    .where('number', 'not in', spared)
    .where('label', 'is', null)
    .where(({ not, exists }) => not(exists(versions)))
    .orderBy('number')
    .limit(mostAtOnce);
  const deleted = await tx
    .deleteFrom('revisions')
    .where('file_id', '=', file.id)
    .where('number', 'in', surplus)
    .returning('number')
    .execute();
  if (deleted.length === 0) return;
  const metadata = { versions: deleted.map(({ number }) => number), keep_revisions: keep };
  await recordAudit(services, tx, by, { action: 'asset.version_prune', asset: file, metadata });
}
