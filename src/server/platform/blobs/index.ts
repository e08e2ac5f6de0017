export { Blobs, type ByteSource, headLength, SizeMismatchError, type StagedBlob, type StageOptions } from './blobs.js';
export { collectBlobs, collectionPause } from './collect.js';
export { DiskStore } from './disk-store.js';
export { KeyRing } from './key-ring.js';
export { BlobMissingError, type BlobStore, type ByteRange, type Sink } from './store.js';
export type { BlobRef, StoredBlob } from './tables.js';
