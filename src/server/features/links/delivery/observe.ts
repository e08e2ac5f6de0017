import type { IncomingMessage } from 'node:http';
import { perServer } from '../../feature.js';

/** The file that a request was for. */
export interface RequestedAsset {
  /** Null if no live file has the id: it is in the trash, was deleted, or never existed. */
  workspaceId: string | null;
  assetId: string;
}

export interface DeliveryRecord {
  request: IncomingMessage;
  subject: RequestedAsset;
  status: number;
  /** Of the file's bytes, those that really left. */
  bytes: number;
  /** Whether a variant had to be made. */
  rendered: boolean;
  milliseconds: number;
}

/** Told of every finished request that names an asset id. They run on the hot path: no waiting, no throwing. */
export const deliveryObservers = perServer((): ((delivered: DeliveryRecord) => void)[] => []);
