import type { WorkspaceActor } from '../core/events/index.js';
import type { WorkspaceRow } from '../core/workspaces/index.js';
import type { Services } from '../feature.js';
import type { Signer } from './auth/signature.js';
import type { S3Bucket } from './config/bucket-config.js';
import type { S3Request } from './protocol/request.js';

/** A request, signed or not. */
export interface Visit {
  services: Services;
  request: S3Request;
}

/** A request whose signature holds. */
export interface Call extends Visit {
  signer: Signer;
  /** As it was when the request began. */
  workspace: WorkspaceRow;
  by: WorkspaceActor;
  appKey: { id: string; bucketId: string | null; mayWrite: boolean };
}

export type ServiceOperation = (call: Call) => Promise<void>;

/** It gets the bucket that the request names, once the key is known to reach it. */
export type BucketOperation = (call: Call, bucket: S3Bucket) => Promise<void> | void;
