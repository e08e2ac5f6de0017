import { explainError } from '../../server/platform/errors.js';
import type { Check, Finding } from './check.js';

/** Backblaze's buckets keep versions unless told otherwise. */
export const checkStoreVersions: Check = async ({ storageUrl }): Promise<Finding[]> => {
  if (!storageUrl) return [];
  const name = 'S3 store';
  const { S3Store } = await import('../../server/platform/blobs/s3-store.js');
  const store = new S3Store(storageUrl);
  try {
    await store.readOwner();
  } catch (error) {
    return [{ name, status: 'problem', detail: `${explainError(error)}; check HOLDFAST_STORAGE_URL and AWS_*` }];
  }
  // Many keys may not ask, and some stores have no versions to ask about.
  const keeps = await store.keepsDeletedBytes().catch(() => undefined);
  if (keeps === undefined) return [{ name, status: 'ok', detail: 'it answers, but not whether it keeps versions' }];
  if (!keeps) return [{ name, status: 'ok', detail: 'it answers, and lets deleted bytes go' }];
  const detail =
    'the bucket keeps versions, so deleted bytes stay and are billed; add a lifecycle rule that expires noncurrent versions';
  return [{ name, status: 'warning', detail }];
};
