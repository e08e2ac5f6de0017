import type { BucketOperation, ServiceOperation } from './call.js';
import { openBucket } from './objects/buckets.js';
import { abortMultipartUpload } from './operations/abort-multipart-upload.js';
import { getBucketAcl, getObjectAcl, putBucketAcl, putObjectAcl } from './operations/acls.js';
import { getBucketLocation, getBucketVersioning, headBucket } from './operations/bucket-info.js';
import { completeMultipartUpload } from './operations/complete-multipart-upload.js';
import { copyObject } from './operations/copy-object.js';
import { createBucket } from './operations/create-bucket.js';
import { createMultipartUpload } from './operations/create-multipart-upload.js';
import { deleteBucket } from './operations/delete-bucket.js';
import { deleteObject } from './operations/delete-object.js';
import { deleteObjects } from './operations/delete-objects.js';
import { getObject } from './operations/get-object.js';
import { getObjectAttributes } from './operations/get-object-attributes.js';
import { getObjectTagging } from './operations/get-object-tagging.js';
import { listBuckets } from './operations/list-buckets.js';
import { listMultipartUploads } from './operations/list-multipart-uploads.js';
import { listObjectVersions } from './operations/list-object-versions.js';
import { listObjects } from './operations/list-objects.js';
import { listParts } from './operations/list-parts.js';
import { putObject } from './operations/put-object.js';
import { uploadPart } from './operations/upload-part.js';
import { uploadPartCopy } from './operations/upload-part-copy.js';
import { notImplemented, refuse } from './protocol/errors.js';
import type { S3Request } from './protocol/request.js';

const inBucket =
  (operation: BucketOperation): ServiceOperation =>
  async (call) =>
    operation(call, await openBucket(call, call.request.bucketName));

const orCopy = (plain: BucketOperation, copy: BucketOperation): ServiceOperation =>
  inBucket((call, bucket) => (call.request.amz.has('x-amz-copy-source') ? copy : plain)(call, bucket));

/** By method, target and the query parameters that select an operation, in alphabetical order. */
const operations: Record<string, ServiceOperation> = {
  'GET service': listBuckets,
  'PUT bucket': createBucket,
  'HEAD bucket': inBucket(headBucket),
  'GET bucket': inBucket(listObjects),
  'DELETE bucket': inBucket(deleteBucket),
  'GET bucket acl': inBucket(getBucketAcl),
  'PUT bucket acl': inBucket(putBucketAcl),
  'GET bucket location': inBucket(getBucketLocation),
  'GET bucket uploads': inBucket(listMultipartUploads),
  'GET bucket versioning': inBucket(getBucketVersioning),
  'POST bucket delete': inBucket(deleteObjects),
  'GET object': inBucket(getObject),
  'HEAD object': inBucket(getObject),
  'PUT object': orCopy(putObject, copyObject),
  'DELETE object': inBucket(deleteObject),
  'GET object acl': inBucket(getObjectAcl),
  'PUT object acl': inBucket(putObjectAcl),
  'GET object attributes': inBucket(getObjectAttributes),
  'GET object tagging': inBucket(getObjectTagging),
  'POST object uploads': inBucket(createMultipartUpload),
  'PUT object partNumber uploadId': orCopy(uploadPart, uploadPartCopy),
  'GET object uploadId': inBucket(listParts),
  'POST object uploadId': inBucket(completeMultipartUpload),
  'DELETE object uploadId': inBucket(abortMultipartUpload),
};

/** The API contract has these answer 501, so they take `HOLDFAST_S3_EXTENSIONS`. */
const extensions: Record<string, ServiceOperation> = {
  'GET bucket versions': inBucket(listObjectVersions),
  'GET object partNumber': inBucket(getObject),
  'HEAD object partNumber': inBucket(getObject),
};

const selectors = new Set(
  `accelerate acl analytics attributes cors delete encryption intelligent-tiering inventory legal-hold lifecycle
  location logging metrics notification object-lock ownershipControls partNumber policy policyStatus publicAccessBlock
  renameObject replication requestPayment restore retention select session tagging torrent uploadId uploads
  versioning versions website`.split(/\s+/),
);

const mayBeEmpty =
  /^(prefix|delimiter|start-after|encoding-type|fetch-owner|bucket-region|.*(marker|token))$|^(x|response|max)-/i;

/** Amazon names each new operation by a parameter without a value, so an unknown one is never passed over. */
function selects(name: string, value: string): boolean {
  // Without versioning, `null` is the id of an object's only version.
  if (name === 'versionId') return value !== 'null';
  return selectors.has(name) || (value === '' && !mayBeEmpty.test(name));
}

export function chooseOperation({ method, bucketName, key, query }: S3Request, isExtended: boolean): ServiceOperation {
  const target = key !== '' ? 'object' : bucketName !== '' ? 'bucket' : 'service';
  const selected: string[] = [];
  for (const [name, value] of query) if (selects(name, value)) selected.push(name);
  const form = [method, target, ...selected.sort()].join(' ');
  const operation = operations[form] ?? (isExtended ? extensions[form] : undefined);
  if (operation) return operation;
  const asked = `${method} with ?${selected.join('&')}`;
  if (extensions[form]) refuse('NotImplemented', `${asked} needs HOLDFAST_S3_EXTENSIONS=on`);
  if (selected.length > 0) notImplemented(asked);
  return method === 'POST' && target === 'bucket'
    ? notImplemented('Uploading by HTML form')
    : refuse('MethodNotAllowed');
}
