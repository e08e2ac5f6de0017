import { join } from 'node:path';
import { DiskStore } from './disk-store.js';
import { GroupingStore } from './grouping-store.js';
import type { BlobStore } from './store.js';

export interface StoreSettings {
  dataDir: string;
  databaseUrl?: string | undefined;
  storageUrl?: string | undefined;
  storageCacheBytes: number;
}

/** Only a server takes the cache: a command beside it must not empty it, and a check must see the store itself. */
export async function openStore(
  { dataDir, databaseUrl, storageUrl, storageCacheBytes }: StoreSettings,
  { cached = false } = {},
): Promise<BlobStore> {
  // Nodes on PostgreSQL may share the folder, from several machines.
  if (!storageUrl) return (databaseUrl ? DiskStore : GroupingStore).open(join(dataDir, 'blobs'));
  // On Node 20 the SDK warns of its own release plans, in plain text between the JSON lines of the log.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  if (!cached) return new (await import('./s3-store.js')).S3Store(storageUrl);
  return (await import('./cached-store.js')).CachedS3Store.open(storageUrl, join(dataDir, 'cache'), storageCacheBytes);
}
