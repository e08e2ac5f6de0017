import type { CandidatePreview } from '../../../../contract/inbox.js';
import { minute, second } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import { temporaryUrlFor } from '../../links/delivery/index.js';
import { getCandidate } from './candidates.js';
import { requireCleanScan } from './scan.js';

const life = 5 * minute;
const showsInline = /^(image\/(?!svg)|audio\/|video\/|(application\/(pdf|json)|text\/(csv|plain))$)/;

/** Short-lived URLs for a reviewer. They stop working when the file is rejected. */
export async function openCandidate(
  services: Services,
  slotId: string | null,
): Promise<{ preview: CandidatePreview; downloadUrl: string; hash: string }> {
  const candidate = await getCandidate(services, slotId, 404);
  await requireCleanScan(services, candidate, 403);
  const { blob, mime, filename } = candidate;
  const previewable = showsInline.test(mime);
  const urlFor = (download: boolean) => temporaryUrlFor(services, { blobId: blob.id, mime, filename, download }, life);
  return {
    preview: { url: urlFor(!previewable), mime, filename, previewable, expiresIn: life / second },
    downloadUrl: urlFor(true),
    hash: blob.sha256,
  };
}
