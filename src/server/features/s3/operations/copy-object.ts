import { recordAudit } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import { findFileByKey, setCurrentAttributes, stageUpload } from '../../library/files/index.js';
import type { BucketOperation, Call } from '../call.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { tagsInHeader } from '../config/tags.js';
import {
  type Attributes,
  encryptionHeaderIf,
  headersToCopy,
  headersToStore,
  parseAttributes,
  redirectHeader,
} from '../objects/attributes.js';
import { commitObject, writtenHeaders } from '../objects/commit-object.js';
import { requireWriteConditions } from '../objects/conditions.js';
import { openCopySource, sourceVersionHeader } from '../objects/copy-source.js';
import { findObject, type S3Object } from '../objects/find-object.js';
import { fileKeyOf, requireWritableKey } from '../objects/keys.js';
import { onlyMarksFolder, putMarker } from '../objects/markers.js';
import { swapTags, tagsOf } from '../objects/object-tags.js';
import { asksPublicRead, type ObjectWrite } from '../objects/object-write.js';
import { setPublicAcl } from '../objects/public-acl.js';
import { requireSpace } from '../objects/receive.js';
import { hasLog } from '../objects/versions.js';
import {
  type Algorithm,
  type Checksum,
  checksumFields,
  checksumOf,
  parseAlgorithm,
  typeOf,
} from '../payload/checksums.js';
import { invalidArgument, refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { sendXml, withKeepAlive } from '../protocol/respond.js';
import { elements, isoTime, quoted } from '../protocol/xml.js';

interface Copy {
  source: S3Object;
  write: ObjectWrite;
  algorithm: Algorithm | undefined;
}

interface Copied {
  modifiedAt: number;
  checksum?: Checksum | undefined;
  headers?: string[];
}

function replaces(request: S3Request, name: string): boolean {
  const directive = request.header(name) ?? 'COPY';
  if (directive !== 'COPY' && directive !== 'REPLACE') invalidArgument(name, directive, 'must be COPY or REPLACE');
  return directive === 'REPLACE';
}

export const copyObject: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  requireWritableKey(request.key);
  const replacesMetadata = replaces(request, 'x-amz-metadata-directive');
  const replacesTags = replaces(request, 'x-amz-tagging-directive');
  const { object: source, ...from } = await openCopySource(call);
  const stored = parseAttributes(source.attributes);
  const asked = request.header('x-amz-checksum-algorithm');
  const ontoItself = from.bucketId === bucket.id && from.key === request.key && !source.isNoncurrent;
  const copy: Copy = {
    source,
    write: {
      headers: replacesMetadata ? headersToStore(request) : headersToCopy(request, stored),
      tags: replacesTags ? tagsInHeader(request) : ontoItself ? stored.tags : tagsOf(source),
      isPublic: asksPublicRead(call, bucket),
      copyOf: ontoItself ? undefined : (source.revision_id ?? undefined),
    },
    algorithm: asked ? parseAlgorithm(asked) : stored.checksum?.algorithm,
  };
  const mustEncrypt = request.amz.has('x-amz-server-side-encryption') && source.wrapped_key === null;
  const setsAnything = ['x-amz-storage-class', 'x-amz-server-side-encryption', redirectHeader].some((name) =>
    request.amz.has(name),
  );
  const namesVersion = request.header('x-amz-copy-source')?.includes('?versionId=') && hasLog(bucket, request.key);
  if (ontoItself && !namesVersion && !replacesMetadata && !replacesTags && !asked && !setsAnything) {
    refuse('InvalidRequest', 'Copying an object onto itself must change something, such as its metadata');
  }
  await requireWriteConditions(services.db.read, bucket.id, request);

  const isMarker = await onlyMarksFolder(call, bucket, source.size);
  // In a versioned bucket every copy is a version of its own.
  const keepsRevision = ontoItself && !mustEncrypt && !hasLog(bucket, request.key);
  const perform = isMarker ? copyToMarker : keepsRevision ? replaceMetadata : copyToFile;
  const { modifiedAt, checksum, headers = [] } = await withKeepAlive(request.response, perform(call, bucket, copy));
  const isEncrypted =
    !isMarker && (source.wrapped_key !== null || (perform === copyToFile && call.workspace.encryption_enabled === 1));
  const result = { LastModified: isoTime(modifiedAt), ETag: quoted(source.md5), ...checksumFields(checksum) };
  sendXml(request.response, 'CopyObjectResult', elements(result), [
    ...headers,
    ...sourceVersionHeader(source),
    ...encryptionHeaderIf(isEncrypted),
  ]);
};

async function copyToMarker(call: Call, bucket: BucketRow, { write }: Copy): Promise<Copied> {
  return { modifiedAt: await putMarker(call, bucket, write) };
}

/** The source's own checksum where that will do, which spares reading it. */
async function checksumFor({ services }: Call, { source, algorithm }: Copy, wanted: (stored: Checksum) => boolean) {
  const { checksum } = parseAttributes(source.attributes);
  if (!algorithm || (checksum?.algorithm === algorithm && wanted(checksum))) return checksum;
  return checksumOf(algorithm, services.blobs.stream(source));
}

/** Blobs never change, so the copy shares the source's. An empty folder marker has none to share. */
async function copyToFile(call: Call, bucket: S3Bucket, copy: Copy): Promise<Copied> {
  const { source, write } = copy;
  requireSpace(call, source.size);
  const blob =
    source.revision_id === null ? await stageUpload(call.services, bucket.workspace_id, [], { size: 0 }) : source;
  const checksum = await checksumFor(call, copy, (stored) => typeOf(stored) === 'FULL_OBJECT');
  const committed = await commitObject(call, bucket, blob, { ...write, checksum });
  return { modifiedAt: committed.file.updated_at, checksum, headers: writtenHeaders(bucket, committed) };
}

/** Sync tools set a modification time by copying an object onto itself. The bytes stay, so no revision is added. */
async function replaceMetadata(call: Call, bucket: BucketRow, copy: Copy): Promise<Copied> {
  const { services, request, by } = call;
  const checksum = await checksumFor(call, copy, () => true);
  const { isPublic, copyOf: _, ...described } = copy.write;
  const attributes = JSON.stringify({ ...described, checksum } satisfies Attributes);
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    await requireWriteConditions(tx, bucket.id, request);
    const file = await findFileByKey(tx, bucket.id, fileKeyOf(request.key));
    const { revision_id } = (await findObject(tx, bucket.id, request.key)) ?? {};
    if (!file || revision_id !== copy.source.revision_id) refuse('OperationAborted');
    const modifiedAt = services.clock.now();
    await setCurrentAttributes(tx, file, attributes, modifiedAt);
    await swapTags(tx, file, parseAttributes(copy.source.attributes).tags, described.tags);
    await setPublicAcl(tx, bucket.id, request.key, copy.source, isPublic === true);
    const metadata = { bucketId: bucket.id, key: file.key, version: file.current_number };
    await recordAudit(services, tx, by, { action: 'asset.metadata_update', asset: file, metadata });
    return { modifiedAt, checksum };
  });
}
