import type { IncomingMessage } from 'node:http';
import { perServer } from '../feature.js';

/** The file that a request was for. */
export interface Subject {
  workspaceId: string;
  assetId: string;
}

export interface Delivered {
  request: IncomingMessage;
  subject: Subject;
  status: number;
  /** Of the file's bytes, those that really left. */
  bytes: number;
  /** Whether a variant had to be made. */
  rendered: boolean;
  milliseconds: number;
}

/** Told of every finished request for a known file. They run on the hot path: no waiting, no throwing. */
export const deliveryObservers = perServer((): ((delivered: Delivered) => void)[] => []);
