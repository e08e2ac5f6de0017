import { isRead } from '../../../contract/access.js';
import type { Call } from './call.js';
import { invalidArgument, notImplemented, refuse } from './protocol/errors.js';

/** Each asks for a promise that would be broken silently if the header were passed over. */
const unsupported = /^x-amz-((copy-source-)?server-side-encryption-|object-lock-|write-offset-bytes$|rename-source)/;
const cannedAcl =
  /^(private|public-read(-write)?|(authenticated|aws-exec|bucket-owner)-read|bucket-owner-full-control|log-delivery-write)$/;
const storageClass = /^(STANDARD(_IA)?|REDUCED_REDUNDANCY|ONEZONE_IA|INTELLIGENT_TIERING|GLACIER(_IR)?|DEEP_ARCHIVE)$/;

export function refuseUnsupportedHeaders({ request, workspace }: Call): void {
  // Passed over, it would have the write replace the current object.
  const writesObject = request.method === 'PUT' && !request.query.has('acl') && !request.query.has('tagging');
  const versionId = request.query.get('versionId') ?? 'null';
  if (versionId !== 'null' && (writesObject || request.method === 'POST' || request.key === '')) {
    invalidArgument('versionId', versionId, 'has no meaning in this operation');
  }
  for (const [name, value] of request.amz) {
    if (value === '') continue;
    if (unsupported.test(name)) notImplemented(`The header ${name}`);
    switch (name) {
      case 'x-amz-acl':
        if (!cannedAcl.test(value)) invalidArgument(name, value, 'is not a canned ACL');
        break;
      case 'x-amz-storage-class':
        if (!storageClass.test(value)) refuse('InvalidStorageClass');
        break;
      case 'x-amz-bucket-object-lock-enabled':
        if (value.toLowerCase() !== 'false') notImplemented('Object lock');
        break;
      case 'x-amz-expected-bucket-owner':
      case 'x-amz-source-expected-bucket-owner':
        if (value !== workspace.id) refuse('AccessDenied', `${name} is not the id of the workspace`);
        break;
      case 'x-amz-server-side-encryption':
        if (isRead(request.method)) invalidArgument(name, value, 'has no meaning on a read');
        if (value.startsWith('aws:kms')) notImplemented('Encryption with KMS');
        if (value !== 'AES256') invalidArgument(name, value, 'must be AES256');
        if (!workspace.encryption_enabled) notImplemented('Encrypting single objects in an unencrypted workspace');
    }
  }
}
