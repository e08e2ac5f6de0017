import type { BucketSettings } from '../../../../contract/buckets.js';
import { fail } from '../../../http/errors.js';
import { isUniqueViolation, toFlag } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { settingsOf, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';

export async function createBucket(
  services: Services,
  by: WorkspaceActor,
  { name, slug, settings }: { name: string; slug?: string | null | undefined; settings?: BucketSettings },
): Promise<string> {
  const id = newId();
  const create = writeLocked(services.db, by.workspaceId, async (tx, workspace) => {
    const { newest } = await tx
      .selectFrom('buckets')
      .select((eb) => eb.fn.max('created_at').as('newest'))
      .where('workspace_id', '=', workspace.id)
      .executeTakeFirstOrThrow();
    const is_private = toFlag(settingsOf(workspace).defaultVisibility === 'private');
    const created_at = Math.max(services.clock.now(), (newest ?? 0) + 1);
    await tx
      .insertInto('buckets')
      .values({
        id,
        workspace_id: workspace.id,
        name,
        slug: slug || null,
        is_private,
        created_at,
        settings: settings && JSON.stringify(settings),
      })
      .execute();
    await recordAudit(services, tx, by, { action: 'bucket.create', asset: { id, name } });
  });
  await create.catch((error) => {
    throw isUniqueViolation(error) ? fail(409, 'Slug already in use') : error;
  });
  return id;
}
