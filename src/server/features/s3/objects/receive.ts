import type { StagedBlob } from '../../../platform/blobs/index.js';
import { MiB } from '../../../platform/sizes.js';
import { requireStorage, requireUploadSize, uploadLimitOf } from '../../core/plans/index.js';
import { stageUpload } from '../../library/files/index.js';
import type { Call } from '../call.js';
import type { Checksum } from '../payload/checksums.js';
import type { Payload } from '../payload/payload.js';
import { refuse } from '../protocol/errors.js';

export interface StagedBody {
  blob: StagedBlob;
  checksum: Checksum | undefined;
}

/** Refuses bytes that cannot be kept, before they are sent. `freed` is the storage that they would replace. */
export function requireSpace({ services, workspace }: Call, size: number, freed = 0): void {
  requireUploadSize(services, workspace, size);
  requireStorage(services, workspace, size - freed);
}

/** Removes freshly staged bytes at once if they turn out not to be kept. */
export async function withDiscardOnFailure<Result>(
  { services }: Call,
  blob: StagedBlob,
  keep: () => Promise<Result>,
): Promise<Result> {
  try {
    return await keep();
  } catch (error) {
    await services.blobs.discard(blob);
    throw error;
  }
}

/** Stages a request's body, and checks it against every hash that the request declares. */
export async function receive(
  call: Call,
  payload: Payload,
  { largest = Number.POSITIVE_INFINITY, freed = 0 } = {},
): Promise<StagedBody> {
  const { services, workspace, request } = call;
  const { size } = payload;
  if (size === undefined && !request.header('transfer-encoding')) refuse('MissingContentLength');
  if ((size ?? 0) > largest) refuse('EntityTooLarge', `A part may have at most ${largest / MiB} MiB`);
  requireSpace(call, size ?? 0, freed);
  const options = size === undefined ? { maxSize: Math.min(largest, uploadLimitOf(services, workspace)) } : { size };
  const blob = await stageUpload(services, workspace.id, await payload.bytes(), options);
  return { blob, checksum: await withDiscardOnFailure(call, blob, () => payload.verify(blob)) };
}
