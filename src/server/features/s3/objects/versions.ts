import type { BucketRow } from '../../library/buckets/index.js';
import { rankOfVersion } from '../../library/files/index.js';
import { invalidArgument } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { isMarkerKey } from './keys.js';

/** Versioning is on, or was once. */
export const isVersioned = ({ versioning }: BucketRow): boolean =>
  versioning === 'Enabled' || versioning === 'Suspended';

/** A folder marker has only the version `null`, in any bucket. */
export const hasLog = (bucket: BucketRow, key: string): boolean => isVersioned(bucket) && !isMarkerKey(key);

export function requireVersionId(name: string, id: string): string {
  return id === 'null' || rankOfVersion(id) !== undefined ? id : invalidArgument(name, id, 'is not a valid version id');
}

export function versionIdOf({ query }: S3Request): string | undefined {
  const id = query.get('versionId');
  return id === undefined ? id : requireVersionId('versionId', id);
}

export const versionHeader = (id: string | undefined, name = 'x-amz-version-id'): string[] => (id ? [name, id] : []);
