import { sql } from 'kysely';
import type { Tagging } from '../../../../contract/details.js';
import { fail } from '../../../http/errors.js';
import { type Database, startsWith } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { changeDetails, detailsColumn, foldTag, parseDetails } from './details.js';

/** Hops from one tag to the next in the index, so that the time does not grow with the number of files. */
export async function listTags(
  db: Database,
  workspaceId: string,
  { prefix, limit }: { prefix: string; limit: number },
): Promise<string[]> {
  const own = sql`from file_tags where workspace_id = ${workspaceId}`;
  const matching = startsWith('name', foldTag(prefix));
  const names = sql<{ name: string }>`(
    with recursive hops (name) as (
      select min(folded) ${own} and folded >= ${foldTag(prefix)}
      union all
      select (select min(folded) ${own} and folded > hops.name) from hops where ${matching}
    )
    select name from hops where ${matching} limit ${limit}
  )`;
  const spelling = sql<string>`(select tag ${own} and folded = names.name order by listing_id limit 1)`;
  const rows = await db.report(db.read.selectFrom(names.as('names')).select(spelling.as('tag')).orderBy('name'));
  return rows.map(({ tag }) => tag);
}

/** Resolves with the number of files that changed. */
export function tagFiles(services: Services, by: WorkspaceActor, { assetIds, add, remove }: Tagging): Promise<number> {
  if (add.length + remove.length === 0) fail(422, 'Name a tag to add or to remove');
  const ids = [...new Set(assetIds.map((id) => id.toLowerCase()))];
  const removed = new Set(remove.map(foldTag));
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const found = await tx
      .selectFrom('files')
      .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
      .select(['files.id', 'files.name', 'files.workspace_id', 'listing_id', 'trashed_at', 'deleted_at', detailsColumn])
      .where('files.id', 'in', ids)
      .execute();
    const files = found.filter((file) => file.workspace_id === by.workspaceId && !file.trashed_at && !file.deleted_at);
    const missing = ids.find((id) => !files.some((file) => file.id === id));
    if (missing) fail(404, `Asset not found: ${missing}`);

    let updated = 0;
    for (const file of files) {
      const kept = parseDetails(file.details).tags.filter((tag) => !removed.has(foldTag(tag)));
      const added = add.filter((tag) => !kept.some((other) => foldTag(other) === foldTag(tag)));
      if (!(await changeDetails(tx, file, { tags: [...kept, ...added] }))) continue;
      await recordAudit(services, tx, by, { action: 'asset.tags_change', asset: file, metadata: { add, remove } });
      updated++;
    }
    return updated;
  });
}
