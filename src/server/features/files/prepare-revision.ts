import type { StagedBlob, StoredBlob } from '../../platform/blobs/index.js';
import { detectType } from '../../platform/file-types/detect.js';
import { isRaster, maxSourceBytes, probeImage } from '../../platform/images/index.js';
import type { BucketRow } from '../buckets/index.js';
import type { Acting } from '../events/index.js';
import type { Services } from '../feature.js';
import { requireUploadSize } from '../plans/index.js';
import { getWorkspace } from '../workspaces/index.js';
import type { RevisionRow } from './tables.js';

export interface Incoming {
  bucket: BucketRow;
  blob: StagedBlob;
  /** The name whose extension tells what kind of text it is. */
  filename: string;
  /** The type that the sender claims. */
  declaredType: string;
}

type Facts = Pick<
  RevisionRow,
  | 'mime'
  | 'width'
  | 'height'
  | 'metadata'
  | 'metadata_status'
  | 'scan_status'
  | 'scan_engine'
  | 'scan_at'
  | 'scan_details'
>;

export interface PreparedRevision {
  bucket: BucketRow;
  blob: StoredBlob;
  facts: Facts;
}

/** Everything about new bytes that needs to read them, and so cannot happen inside `commitRevision`'s transaction. */
export async function prepareRevision(services: Services, by: Acting, incoming: Incoming): Promise<PreparedRevision> {
  const { bucket, blob, filename } = incoming;
  requireUploadSize(services, await getWorkspace(services.db.read, by.workspaceId), blob.size);
  const mime = await detectType(services.blobs, blob, filename);
  const scan = { scan_status: null, scan_engine: null, scan_at: null, scan_details: null };
  return { bucket, blob, facts: { mime, ...scan, ...(await describe(services, blob, mime)) } };
}

async function describe({ blobs }: Services, blob: StoredBlob, mime: string) {
  const nothing = { width: null, height: null, metadata: '{}' };
  if (!isRaster(mime) || blob.size > maxSourceBytes) return { ...nothing, metadata_status: 'complete' as const };
  const image = await probeImage(await blobs.readAll(blob)).catch(() => null);
  if (!image) return { ...nothing, metadata_status: 'error' as const };
  return {
    width: image.width,
    height: image.height,
    metadata: JSON.stringify({ image }),
    metadata_status: 'complete' as const,
  };
}
