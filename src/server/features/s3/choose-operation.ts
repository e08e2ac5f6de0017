import type { BucketOperation, ServiceOperation } from './call.js';
import { openBucket } from './objects/buckets.js';
import { abortMultipartUpload } from './operations/abort-multipart-upload.js';
import { getBucketAcl, getObjectAcl, putBucketAcl, putObjectAcl } from './operations/acls.js';
import * as config from './operations/bucket-config.js';
import { headBucket, sendLocation } from './operations/bucket-info.js';
import { completeMultipartUpload } from './operations/complete-multipart-upload.js';
import { copyObject } from './operations/copy-object.js';
import { createBucket } from './operations/create-bucket.js';
import { createMultipartUpload } from './operations/create-multipart-upload.js';
import { deleteBucket } from './operations/delete-bucket.js';
import { deleteObject } from './operations/delete-object.js';
import { deleteObjects } from './operations/delete-objects.js';
import { getObject } from './operations/get-object.js';
import { getObjectAttributes } from './operations/get-object-attributes.js';
import { listBuckets } from './operations/list-buckets.js';
import { listMultipartUploads } from './operations/list-multipart-uploads.js';
import { listObjectVersions } from './operations/list-object-versions.js';
import { listObjects } from './operations/list-objects.js';
import { listParts } from './operations/list-parts.js';
import { deleteObjectTagging, getObjectTagging, putObjectTagging } from './operations/object-tagging.js';
import { putObject } from './operations/put-object.js';
import { uploadPart } from './operations/upload-part.js';
import { uploadPartCopy } from './operations/upload-part-copy.js';
import { getBucketVersioning, putBucketVersioning } from './operations/versioning.js';
import { notImplemented, refuse } from './protocol/errors.js';
import type { S3Request } from './protocol/request.js';

export interface Operation {
  /** Amazon's name, for logs and metrics. */
  name: string;
  /** Absent for the upload by form, whose signature is in its body. */
  run?: ServiceOperation;
}

const onBucket = (name: string, operation: BucketOperation): Operation => ({
  name,
  run: async (call) => operation(call, await openBucket(call, call.request.bucketName)),
});

/** The API contract has these answer 501, so they take `HOLDFAST_S3_EXTENSIONS`. */
const extension =
  (operation: BucketOperation): BucketOperation =>
  (call, bucket) =>
    call.services.settings.s3Extensions === 'on'
      ? operation(call, bucket)
      : refuse('NotImplemented', 'Reading by partNumber needs HOLDFAST_S3_EXTENSIONS=on');

/** By method, target and the query parameters that select an operation, in alphabetical order. */
const operations: Record<string, Operation> = {
  'GET service': { name: 'ListBuckets', run: listBuckets },
  'PUT bucket': { name: 'CreateBucket', run: createBucket },
  'POST bucket': { name: 'PostObject' },
  'HEAD bucket': onBucket('HeadBucket', headBucket),
  'GET bucket': onBucket('ListObjects', listObjects),
  'DELETE bucket': onBucket('DeleteBucket', deleteBucket),
  'GET bucket acl': onBucket('GetBucketAcl', getBucketAcl),
  'PUT bucket acl': onBucket('PutBucketAcl', putBucketAcl),
  'GET bucket cors': onBucket('GetBucketCors', config.getBucketCors),
  'PUT bucket cors': onBucket('PutBucketCors', config.putBucketCors),
  'DELETE bucket cors': onBucket('DeleteBucketCors', config.deleteBucketCors),
  'GET bucket lifecycle': onBucket('GetBucketLifecycleConfiguration', config.getBucketLifecycle),
  'PUT bucket lifecycle': onBucket('PutBucketLifecycleConfiguration', config.putBucketLifecycle),
  'DELETE bucket lifecycle': onBucket('DeleteBucketLifecycle', config.deleteBucketLifecycle),
  'GET bucket policy': onBucket('GetBucketPolicy', config.getBucketPolicy),
  'PUT bucket policy': onBucket('PutBucketPolicy', config.putBucketPolicy),
  'DELETE bucket policy': onBucket('DeleteBucketPolicy', config.deleteBucketPolicy),
  'GET bucket policyStatus': onBucket('GetBucketPolicyStatus', config.getBucketPolicyStatus),
  'GET bucket tagging': onBucket('GetBucketTagging', config.getBucketTagging),
  'PUT bucket tagging': onBucket('PutBucketTagging', config.putBucketTagging),
  'DELETE bucket tagging': onBucket('DeleteBucketTagging', config.deleteBucketTagging),
  'GET bucket location': onBucket('GetBucketLocation', sendLocation),
  'GET bucket uploads': onBucket('ListMultipartUploads', listMultipartUploads),
  'GET bucket versioning': onBucket('GetBucketVersioning', getBucketVersioning),
  'GET bucket versions': onBucket('ListObjectVersions', listObjectVersions),
  'PUT bucket versioning': onBucket('PutBucketVersioning', putBucketVersioning),
  'POST bucket delete': onBucket('DeleteObjects', deleteObjects),
  'GET object': onBucket('GetObject', getObject),
  'HEAD object': onBucket('HeadObject', getObject),
  'GET object partNumber': onBucket('GetObject', extension(getObject)),
  'HEAD object partNumber': onBucket('HeadObject', extension(getObject)),
  'PUT object': onBucket('PutObject', putObject),
  'DELETE object': onBucket('DeleteObject', deleteObject),
  'GET object acl': onBucket('GetObjectAcl', getObjectAcl),
  'PUT object acl': onBucket('PutObjectAcl', putObjectAcl),
  'GET object attributes': onBucket('GetObjectAttributes', getObjectAttributes),
  'GET object tagging': onBucket('GetObjectTagging', getObjectTagging),
  'PUT object tagging': onBucket('PutObjectTagging', putObjectTagging),
  'DELETE object tagging': onBucket('DeleteObjectTagging', deleteObjectTagging),
  'POST object uploads': onBucket('CreateMultipartUpload', createMultipartUpload),
  'PUT object partNumber uploadId': onBucket('UploadPart', uploadPart),
  'GET object uploadId': onBucket('ListParts', listParts),
  'POST object uploadId': onBucket('CompleteMultipartUpload', completeMultipartUpload),
  'DELETE object uploadId': onBucket('AbortMultipartUpload', abortMultipartUpload),
};

/** What these become with `x-amz-copy-source`. */
const copies: Record<string, Operation> = {
  'PUT object': onBucket('CopyObject', copyObject),
  'PUT object partNumber uploadId': onBucket('UploadPartCopy', uploadPartCopy),
};

const selectors = new Set(
  `accelerate acl analytics attributes cors delete encryption intelligent-tiering inventory legal-hold lifecycle
  location logging metrics notification object-lock ownershipControls partNumber policy policyStatus publicAccessBlock
  renameObject replication requestPayment restore retention select session tagging torrent uploadId uploads
  versioning versions website`.split(/\s+/),
);

const mayBeEmpty =
  /^(prefix|delimiter|start-after|encoding-type|fetch-owner|bucket-region|versionId|.*(marker|token))$|^(x|response|max)-/i;

/**
 * Amazon names each new operation by a parameter without a value, so in a signed request an unknown one is never passed
 * over. In a public URL it is a cache buster, such as `?1700000000`.
 */
function selectorsOf({ query }: S3Request, isSigned: boolean): string[] {
  const selected: string[] = [];
  for (const [name, value] of query) {
    if (selectors.has(name) || (isSigned && value === '' && !mayBeEmpty.test(name))) selected.push(name);
  }
  return selected.sort();
}

export function findOperation(request: S3Request, isSigned: boolean): Operation | undefined {
  const target = request.key !== '' ? 'object' : request.bucketName !== '' ? 'bucket' : 'service';
  const form = [request.method, target, ...selectorsOf(request, isSigned)].join(' ');
  return (request.amz.has('x-amz-copy-source') ? copies[form] : undefined) ?? operations[form];
}

export function refuseUnknownOperation(request: S3Request): never {
  const selected = selectorsOf(request, true);
  return selected.length > 0
    ? notImplemented(`${request.method} with ?${selected.join('&')}`)
    : refuse('MethodNotAllowed');
}
