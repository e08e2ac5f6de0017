import { Hook } from '../../../platform/hooks.js';

interface CollectionName {
  workspaceId: string;
  collectionId: string;
}

/** Asks whether the workspace has this collection. It does if any listener says so. */
export const collectionExists = new Hook<CollectionName, boolean>('collection exists');

/** A widget's file is to be appended to a collection, which may be gone or hold the file already. */
export const collectionFileAdded = new Hook<CollectionName & { fileId: string }>('collection file added');
