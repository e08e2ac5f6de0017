import type { WorkspaceActor } from '../core/events/index.js';
import type { WorkspaceRow } from '../core/workspaces/index.js';
import type { Services } from '../feature.js';
import type { BucketRow } from '../library/buckets/index.js';
import type { Signer } from './auth/signature.js';
import type { S3Request } from './protocol/request.js';

/** A request whose signature holds. */
export interface Call {
  services: Services;
  request: S3Request;
  signer: Signer;
  /** As it was when the request began. */
  workspace: WorkspaceRow;
  by: WorkspaceActor & { userId: string };
  appKey: { id: string; bucketId: string | null; mayWrite: boolean };
}

export type ServiceOperation = (call: Call) => Promise<void>;

/** It gets the bucket that the request names, once the key is known to reach it. */
export type BucketOperation = (call: Call, bucket: BucketRow) => Promise<void> | void;
