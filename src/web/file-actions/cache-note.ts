import type { BucketSettings } from '../../contract/buckets.js';
import { client } from '../app/index.js';
import { plural } from '../ui/index.js';

const units = { day: 86_400, hour: 3600, minute: 60 };

function lasting(seconds: number): string {
  const [unit, length] = Object.entries(units).find(([, length]) => seconds >= length) ?? ['second', 1];
  return plural(Math.ceil(seconds / length), unit);
}

/** A sentence on how long a public link's earlier answer can outlast a change; empty if it cannot. */
export function cacheNote(settings: BucketSettings | null): string {
  const seconds = settings?.cache_seconds;
  if (seconds === 0) return '';
  const fresh = lasting(seconds ?? 300);
  const stale = lasting(seconds ?? 3600);
  return `Caches may keep the old answer for up to ${fresh}, and serve it stale for ${stale} more.`;
}

/** The note for the slowest of the files' buckets. It follows a change that is made, so a failed read gives the usual one. */
export async function cacheNoteFor(files: { bucketId: string; isPrivate: boolean }[]): Promise<string> {
  const ids = new Set(files.filter(({ isPrivate }) => !isPrivate).map(({ bucketId }) => bucketId));
  const read = (id: string) =>
    client.buckets.get(id).then(
      ({ settings }) => settings,
      () => null,
    );
  const all = await Promise.all([...ids].map(read));
  const lifeOf = (settings: BucketSettings | null) => settings?.cache_seconds ?? 300;
  const [slowest] = all.sort((a, b) => lifeOf(b) - lifeOf(a));
  return slowest === undefined ? '' : cacheNote(slowest);
}
