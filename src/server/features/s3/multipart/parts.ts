import { insertRow, type Reader } from '../../../platform/db/index.js';
import { GiB } from '../../../platform/sizes.js';
import { requireStorage } from '../../core/plans/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import type { Call } from '../call.js';
import type { S3Object } from '../objects/find-object.js';
import { type StagedBody, withDiscardOnFailure } from '../objects/receive.js';
import type { Checksum } from '../payload/checksums.js';
import { invalidArgument } from '../protocol/errors.js';
import type { JoinedPart, PartRow } from '../tables.js';
import { getOpenUpload } from './uploads.js';

export const maxPartBytes = 5 * GiB;
export const maxParts = 10_000;

export function partNumberOf({ request }: Call): number {
  const number = request.count('partNumber', 0);
  if (number < 1 || number > maxParts) invalidArgument('partNumber', String(number), `must be from 1 to ${maxParts}`);
  return number;
}

/** An upload's parts in order. The `id` of each is that of its blob. */
export const selectParts = (db: Reader, uploadId: string) =>
  db
    .selectFrom('s3_parts')
    .innerJoin('blobs', 'blobs.id', 's3_parts.blob_id')
    .select(['number', 'checksum_algorithm', 'checksum', 's3_parts.created_at'])
    .select(['id', 'size', 'sha256', 'md5', 'wrapped_key'])
    .where('upload_id', '=', uploadId)
    .orderBy('number');

export type Part = Awaited<ReturnType<ReturnType<typeof selectParts>['executeTakeFirstOrThrow']>>;

export const checksumOfPart = (part: Pick<PartRow, 'checksum' | 'checksum_algorithm'>): Checksum | undefined =>
  part.checksum_algorithm && part.checksum ? { algorithm: part.checksum_algorithm, value: part.checksum } : undefined;

/** Undefined for an object that was not uploaded in parts. */
export async function joinedPartsOf(db: Reader, { revision_id }: S3Object): Promise<JoinedPart[] | undefined> {
  const row = await db
    .selectFrom('s3_part_lists')
    .select('parts')
    .where('revision_id', '=', revision_id)
    .executeTakeFirst();
  return row && JSON.parse(row.parts);
}

/** The storage that sending this part again would free. */
export async function sizeOfPart(db: Reader, uploadId: string, number: number): Promise<number> {
  return (await selectParts(db, uploadId).where('number', '=', number).executeTakeFirst())?.size ?? 0;
}

/** Makes staged bytes the part that the request names, in place of any sent before. They count against storage. */
export async function storePart(call: Call, bucket: BucketRow, { blob, checksum }: StagedBody): Promise<void> {
  const { services, workspace } = call;
  const number = partNumberOf(call);
  const store = () =>
    writeLocked(services.db, workspace.id, async (tx, locked) => {
      const upload = await getOpenUpload(call, tx, bucket);
      const earlier = await tx
        .deleteFrom('s3_parts')
        .where('upload_id', '=', upload.id)
        .where('number', '=', number)
        .returning(['blob_id as id', 'byte_size'])
        .executeTakeFirst();
      requireStorage(services, locked, blob.size - (earlier?.byte_size ?? 0));
      await services.blobs.adopt(tx, blob);
      await insertRow(tx, 's3_parts', {
        upload_id: upload.id,
        number,
        workspace_id: workspace.id,
        blob_id: blob.id,
        byte_size: blob.size,
        checksum_algorithm: checksum?.algorithm ?? null,
        checksum: checksum?.value ?? null,
        created_at: services.clock.now(),
      });
      return earlier;
    });
  const replaced = await withDiscardOnFailure(call, blob, store);
  // Sending again and again must not pile up bytes that no quota counts.
  if (replaced) await services.blobs.discard(replaced);
}
