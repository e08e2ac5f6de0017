import pLimit from 'p-limit';
import type { StagedBlob, StoredBlob } from '../../../platform/blobs/index.js';
import { detectType, isEncodedAs, unknownType } from '../../../platform/file-types/index.js';
import { isRaster, maxSourceBytes, probeImage } from '../../../platform/images/index.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { requireUploadSize } from '../../core/plans/index.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { BucketRow } from '../buckets/index.js';
import { requireAllowedName, requireAllowedSize, requireAllowedType } from './bucket-policy.js';
import { scanBeforeCommit } from './scan-before-commit.js';
import type { RevisionRow } from './tables.js';

export interface RevisionInput {
  bucket: BucketRow;
  blob: StagedBlob;
  /** The name whose extension tells what kind of text it is. */
  filename: string;
  /** The type that the sender claims. */
  declaredType: string;
  /** The `Content-Encoding` that the sender claims. */
  encoding?: string | undefined;
  /** The folder that it is bound for, to name in a report of malware. */
  path?: string;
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
  /** The plain bytes that `blob` is an encrypted copy of. */
  supersedes?: StoredBlob;
}

/** Everything about new bytes that needs to read them, and so cannot happen inside `commitRevision`'s transaction. */
export async function prepareRevision(
  services: Services,
  by: WorkspaceActor,
  incoming: RevisionInput,
): Promise<PreparedRevision> {
  const { bucket, blob, filename } = incoming;
  const workspace = await getWorkspace(services.db.read, by.workspaceId);
  requireUploadSize(services, workspace, blob.size);
  requireAllowedSize(bucket, blob.size);
  requireAllowedName(bucket, filename);
  const mime = await detectType(services.blobs, blob, filename);
  // An empty file has no bytes to contradict the type that a sync tool takes from its name,
  // and the type of an encoded one describes what is inside.
  const saysNothing = blob.size === 0 || isEncodedAs(incoming.encoding, mime);
  requireAllowedType(bucket, mime, saysNothing ? unknownType : incoming.declaredType);
  const facts = {
    mime,
    ...(await scanBeforeCommit(services, by, incoming)),
    ...(await describe(services, blob, mime)),
  };
  if (!workspace.encryption_enabled || blob.wrapped_key !== null) return { bucket, blob, facts };
  // Encryption was turned on after the bytes were staged, or they are a copy of an older file's.
  const encrypted = await services.blobs.stage(services.blobs.stream(blob), { size: blob.size, encrypt: true });
  return { bucket, blob: encrypted, facts, supersedes: blob };
}

/** A picture is probed from memory, so many large uploads at once must take turns. */
const probing = pLimit(2);

async function describe({ blobs }: Services, blob: StoredBlob, mime: string) {
  const nothing = { width: null, height: null, metadata: '{}' };
  if (!isRaster(mime) || blob.size > maxSourceBytes) return { ...nothing, metadata_status: 'complete' as const };
  const image = await probing(async () => probeImage(await blobs.readAll(blob)).catch(() => null));
  if (!image) return { ...nothing, metadata_status: 'error' as const };
  return {
    width: image.width,
    height: image.height,
    metadata: JSON.stringify({ image }),
    metadata_status: 'complete' as const,
  };
}
