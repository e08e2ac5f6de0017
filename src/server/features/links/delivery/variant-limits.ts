import { fail } from '../../../http/errors.js';
import { prepared, type Reader, type Tx } from '../../../platform/db/index.js';
import { planOf } from '../../core/plans/index.js';
import type { WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { Source } from './find-source.js';
import { thumbnailPlan } from './plan-variant.js';

const maxPerFile = 100;
/** A workspace limit beyond this cannot be met, so nothing is counted for it. */
const unreachable = 1e9;

const ofFile = prepared((db, source: Pick<Source, 'workspace_id' | 'file_id'>) =>
  db
    .selectFrom('variants')
    .innerJoin('revisions', 'revisions.id', 'variants.revision_id')
    .select(['revision_id', 'key', 'number', 'last_used_at'])
    .where('variants.workspace_id', '=', source.workspace_id)
    .where('variants.file_id', '=', source.file_id)
    .where('key', '!=', thumbnailPlan.key),
);

const countOfWorkspace = prepared((db, { id }: { id: string }) =>
  db
    .selectFrom('variants')
    .select((row) => row.fn.countAll<number>().as('count'))
    .where('workspace_id', '=', id)
    .where('key', '!=', thumbnailPlan.key),
);

/** Refuses one more variant beyond the limits, or names the variant of an older revision that must go for it. */
export async function requireVariantQuota(services: Services, db: Reader, workspace: WorkspaceRow, source: Source) {
  const variants = await ofFile(db, source);
  if (variants.length >= maxPerFile) {
    const [spare] = variants
      .filter(({ number, revision_id }) => number !== source.current_number && revision_id !== source.revision_id)
      .sort((a, b) => a.last_used_at - b.last_used_at);
    const message = `This file has ${maxPerFile} variants. Use one of those, or purge them.`;
    return spare ?? fail(429, { code: 'asset_transform_cardinality_exceeded', message, limit: maxPerFile });
  }
  const limit = planOf(services, workspace).variants;
  if (limit < unreachable && Number((await countOfWorkspace(db, workspace))[0]?.count) >= limit) {
    const message = `This workspace has ${limit} variants. Use one of those, or purge some.`;
    fail(429, { code: 'workspace_transform_cardinality_exceeded', message, limit });
  }
  return undefined;
}

export async function deleteVariant(tx: Tx, { revision_id, key }: { revision_id: string; key: string }): Promise<void> {
  await tx.deleteFrom('variants').where('revision_id', '=', revision_id).where('key', '=', key).execute();
}
