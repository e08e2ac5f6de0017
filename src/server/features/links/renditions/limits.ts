import { unlimited } from '../../../../contract/plans.js';
import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { planOf } from '../../core/plans/index.js';
import type { WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { Original } from './recipe.js';
import type { RenditionId, RenditionKind } from './tables.js';

const maxPerFile = 100;
const unusedAfter = 7 * day;

const leastRecentlyUsed = prepared(
  (db, { workspace_id, file_id, kind }: Pick<Original, 'workspace_id' | 'file_id'> & { kind: RenditionKind }) =>
    db
      .selectFrom('renditions')
      .innerJoin('revisions', 'revisions.id', 'renditions.revision_id')
      .innerJoin('files', 'files.id', 'renditions.file_id')
      .select(['revision_id', 'renditions.key', 'number', 'current_number', 'last_used_at'])
      .where('renditions.workspace_id', '=', workspace_id)
      .where('renditions.file_id', '=', file_id)
      .where('renditions.kind', '=', kind)
      .orderBy('last_used_at'),
);

const countOfWorkspace = prepared((db, { id }: { id: string }) =>
  db
    .selectFrom('renditions')
    .select((row) => row.fn.countAll<number>().as('count'))
    .where('workspace_id', '=', id)
    .where('kind', '=', 'variant'),
);

/** Refuses one more variant beyond the limits, or names the variant of the same file that must go for it. */
export async function makeRoomForVariant(
  services: Services,
  db: Reader,
  workspace: WorkspaceRow,
  original: Original,
): Promise<RenditionId[]> {
  const plan = planOf(services, workspace);
  const variants = await leastRecentlyUsed(db, { ...original, kind: 'variant' });
  if (variants.length >= maxPerFile) {
    const spare =
      variants.find((each) => each.number !== each.current_number && each.revision_id !== original.revision_id) ??
      variants.find((each) => plan.id === 'self_hosted' || each.last_used_at <= services.clock.now() - unusedAfter);
    const message = `This file has ${maxPerFile} variants. Use one of those or a preset, or purge them.`;
    return [spare ?? fail(429, { code: 'asset_transform_cardinality_exceeded', message, limit: maxPerFile })];
  }
  const limit = plan.variants;
  if (limit < unlimited && Number((await countOfWorkspace(db, workspace))[0]?.count) >= limit) {
    const message = `This workspace has ${limit} variants. Use one of those or a preset, or purge some.`;
    fail(429, { code: 'workspace_transform_cardinality_exceeded', message, limit });
  }
  return [];
}

/** Stills only spare work, so the least recently used always makes room. */
export async function makeRoomForStill(db: Reader, original: Original): Promise<RenditionId[]> {
  const stills = await leastRecentlyUsed(db, { ...original, kind: 'still' });
  return stills.slice(0, Math.max(0, stills.length + 1 - maxPerFile));
}
