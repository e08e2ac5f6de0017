import { fail } from '../../http/errors.js';
import type { BlobRef } from '../../platform/blobs/index.js';
import { prepared } from '../../platform/db/index.js';
import { ImageError, isRaster, maxSourceBytes, renderImage, type Transform } from '../../platform/images/index.js';
import { perServer, type Services } from '../feature.js';
import { stageUpload } from '../files/index.js';
import type { Source } from './find-source.js';

export interface Variant extends BlobRef {
  sha256: string;
  mime: string;
  /** Whether it had to be made for this request. */
  rendered: boolean;
}

const stored = prepared((db, { revisionId, key }: { revisionId: string; key: string }) =>
  db
    .selectFrom('variants')
    .innerJoin('blobs', 'blobs.id', 'variants.blob_id')
    .select(['blobs.id', 'size', 'sha256', 'wrapped_key', 'mime'])
    .where('revision_id', '=', revisionId)
    .where('key', '=', key),
);

const rendersOf = perServer(() => new Map<string, Promise<Variant>>());

/** The stored variant, made first if need be. Identical requests share one render. */
export async function variantOf(services: Services, source: Source, transform: Transform): Promise<Variant> {
  if (!isRaster(source.mime)) fail(415, 'Transforms supported only for raster images');
  if (source.size > maxSourceBytes) fail(413, `Images over ${maxSourceBytes} bytes are not transformed`);
  const key = [transform.width, transform.height, transform.fit, transform.format, transform.quality].join(',');
  const [found] = await stored(services.db.read, { revisionId: source.revision_id, key });
  if (found) return { ...found, rendered: false };
  const [renders, name] = [rendersOf(services), `${source.revision_id} ${key}`];
  const render =
    renders.get(name) ?? renderAndStore(services, source, transform, key).finally(() => renders.delete(name));
  renders.set(name, render);
  return render;
}

async function renderAndStore(services: Services, source: Source, transform: Transform, key: string): Promise<Variant> {
  const { db, blobs, clock } = services;
  const original = await blobs.readAll({ id: source.blob_id, size: source.size, wrapped_key: source.wrapped_key });
  const bytes = await renderImage(original, transform).catch((error) => {
    throw error instanceof ImageError ? fail(422, error.message) : error;
  });
  const blob = await stageUpload(services, source.workspace_id, [bytes], { size: bytes.length });
  const mime = `image/${transform.format}`;
  await db.write(async (tx) => {
    // The revision may have been deleted during the render.
    if (!(await tx.selectFrom('revisions').select('id').where('id', '=', source.revision_id).executeTakeFirst()))
      return;
    await blobs.adopt(tx, blob);
    const { revision_id, file_id, workspace_id } = source;
    await tx
      .insertInto('variants')
      .values({
        revision_id,
        key,
        file_id,
        workspace_id,
        blob_id: blob.id,
        byte_size: blob.size,
        mime,
        last_used_at: clock.now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
  return { ...blob, mime, rendered: true };
}
