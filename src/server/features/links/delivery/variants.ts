import { fail } from '../../../http/errors.js';
import type { BlobRef, StoredBlob } from '../../../platform/blobs/index.js';
import { insertRow, prepared, type Tx } from '../../../platform/db/index.js';
import { isRaster, maxSourceBytes } from '../../../platform/images/index.js';
import { SingleFlight } from '../../../platform/single-flight.js';
import { MiB } from '../../../platform/sizes.js';
import { getWorkspace, lockWorkspace } from '../../core/workspaces/index.js';
import { perServer, type Services } from '../../feature.js';
import { stageUpload } from '../../library/files/index.js';
import type { Source } from './find-source.js';
import { thumbnailPlan, type VariantPlan } from './plan-variant.js';
import { renderVariant } from './render-variant.js';
import { recordVariantUse } from './variant-budget.js';
import { deleteVariant, requireVariantQuota } from './variant-limits.js';

export interface Variant {
  blob: BlobRef & { sha256: string };
  /** Whether it had to be made for this request. */
  rendered: boolean;
}

const selectStored = prepared((db, { revision_id, key }: { revision_id: string; key: string }) =>
  db
    .selectFrom('variants')
    .innerJoin('blobs', 'blobs.id', 'variants.blob_id')
    .select(['blobs.id', 'size', 'sha256', 'wrapped_key', 'revision_id', 'key', 'last_used_at'])
    .where('revision_id', '=', revision_id)
    .where('key', '=', key),
);

const selectRevision = prepared((db, { revision_id }: { revision_id: string }) =>
  db.selectFrom('revisions').select('id').where('id', '=', revision_id),
);

const renders = perServer(() => new SingleFlight<Variant>());

export function requireTransformable({ mime, size }: { mime: string; size: number }): void {
  if (!isRaster(mime)) fail(415, 'Transforms supported only for raster images');
  if (size > maxSourceBytes) fail(413, `Images over ${maxSourceBytes / MiB} MiB are not transformed`);
}

/** The stored variant, made first if need be. Identical requests share one render. */
export function variantOf(services: Services, source: Source, plan: VariantPlan): Promise<Variant> {
  requireTransformable(source);
  return renders(services).run(`${source.revision_id} ${plan.key}`, () => findOrMake(services, source, plan));
}

async function findOrMake(services: Services, source: Source, plan: VariantPlan): Promise<Variant> {
  const { db, blobs } = services;
  const [stored] = await selectStored(db.read, { revision_id: source.revision_id, key: plan.key });
  if (stored) {
    recordVariantUse(services, stored);
    return { blob: stored, rendered: false };
  }
  if (plan !== thumbnailPlan) {
    await requireVariantQuota(services, db.read, await getWorkspace(db.read, source.workspace_id), source);
  }
  const bytes = await renderVariant(services, source, plan.transform);
  const options = { size: bytes.length, encrypt: source.wrapped_key !== null };
  const { head, ...blob } = await stageUpload(services, source.workspace_id, [bytes], options);
  try {
    await db.write((tx) => record(services, tx, source, plan, blob));
  } catch (error) {
    await blobs.discard(blob);
    throw error;
  }
  blobs.cache.keep(blob, bytes);
  return { blob, rendered: true };
}

async function record(services: Services, tx: Tx, source: Source, plan: VariantPlan, blob: StoredBlob): Promise<void> {
  const { revision_id, file_id, workspace_id } = source;
  const { workspace } = await lockWorkspace(tx, workspace_id);
  // During the render the revision may have gone, or another node may have stored the same variant.
  if ((await selectRevision(tx, source)).length === 0) fail(404, 'Revision not found');
  if ((await selectStored(tx, { revision_id, key: plan.key })).length > 0) return;
  const spare = plan === thumbnailPlan ? undefined : await requireVariantQuota(services, tx, workspace, source);
  if (spare) await deleteVariant(tx, spare);
  await services.blobs.adopt(tx, blob);
  await insertRow(tx, 'variants', {
    revision_id,
    key: plan.key,
    file_id,
    workspace_id,
    blob_id: blob.id,
    byte_size: blob.size,
    mime: `image/${plan.transform.format}`,
    last_used_at: services.clock.now(),
  });
}
