import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import type { StoredBlob } from '../../../platform/blobs/index.js';
import { second } from '../../../platform/clock.js';
import type { Page, Row } from '../../../platform/db/dump.js';
import { errorMessage, StartupError, UnavailableError } from '../../../platform/errors.js';
import type { Backup } from './open-backup.js';

// A snapshot is `snapshots/<time>/` with `rows.jsonl.gz`, a page a line, and `manifest.json`, which is written last.

const manifest = z.object({
  format: z.literal(1, 'it was made by a newer Holdfast'),
  takenAt: z.iso.datetime(),
  installId: z.string(),
  secretProof: z.string(),
  migrations: z.array(z.string()),
});
export type Manifest = z.output<typeof manifest>;

export interface Snapshot {
  backup: Backup;
  name: string;
  manifest: Manifest;
}

export const rowsPath = (name: string): string => `snapshots/${name}/rows.jsonl.gz`;
export const manifestPath = (name: string): string => `snapshots/${name}/manifest.json`;

/** The names of the finished snapshots, oldest first. */
export async function listSnapshots(backup: Backup): Promise<string[]> {
  const names: string[] = [];
  for await (const { path } of backup.raw.list('snapshots/')) {
    const name = /^snapshots\/(\d{8}T[^/]+)\/manifest\.json$/.exec(path)?.[1];
    if (name) names.push(name);
  }
  return names.sort();
}

/** The time, unless the clock has stepped back: names give the order, so a new one always sorts last. */
export function nextSnapshotName(names: string[], now: number): string {
  const newest = Date.parse(names.at(-1)?.replace(/^(\d{4})(\d\d)(\d\dT\d\d)(\d\d)/, '$1-$2-$3:$4:') ?? '');
  return new Date(newest >= now ? newest + 1 : now).toISOString().replace(/[-:]/g, '');
}

/** The newest unless one is named. */
export async function openSnapshot(backup: Backup, wanted: string | undefined): Promise<Snapshot> {
  const names = await listSnapshots(backup);
  const name = wanted ?? names.at(-1);
  if (name === undefined || names.length === 0)
    throw new StartupError(`${backup.name} holds no finished Holdfast backup.`);
  if (!names.includes(name))
    throw new StartupError(`There is no snapshot ${name}. The newest are: ${names.slice(-5).join(', ')}`);
  try {
    return { backup, name, manifest: manifest.parse(JSON.parse(await text(backup.files.read(manifestPath(name))))) };
  } catch (error) {
    if (error instanceof UnavailableError) throw error;
    const cause = error instanceof z.ZodError ? error.issues[0]?.message : errorMessage(error);
    throw new StartupError(`Cannot use the snapshot ${name} of ${backup.name}: ${cause}`);
  }
}

export async function* parsePages(source: AsyncIterable<Buffer>, path: string): AsyncIterable<Page> {
  try {
    // Not readline, which also breaks lines at U+2028, as a file name may hold it.
    let rest = '';
    for await (const chunk of pipeline(source, createGunzip(), () => {}).setEncoding('utf8')) {
      const lines = (chunk as string).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() as string;
      for (const line of lines) yield JSON.parse(line);
    }
  } catch (error) {
    throw error instanceof UnavailableError ? error : new StartupError(`${path} is damaged: ${errorMessage(error)}`);
  }
}

export const readPages = ({ backup, name }: Pick<Snapshot, 'backup' | 'name'>): AsyncIterable<Page> =>
  parsePages(backup.files.read(rowsPath(name)), `${backup.name}/${rowsPath(name)}`);

/** The rows of one table. Its pages lie together, so reading stops at the first page after them. */
export async function* rowsIn<Shape = Row>(pages: AsyncIterable<Page>, wanted: string): AsyncIterable<Shape> {
  let reached = false;
  for await (const { table, rows } of pages) {
    if (table !== wanted && reached) return;
    reached = table === wanted;
    if (reached) yield* rows as Shape[];
  }
}

/** The blobs that a snapshot's rows name. */
export async function* blobsIn(pages: AsyncIterable<Page>): AsyncIterable<StoredBlob> {
  for await (const blob of rowsIn<StoredBlob & { refs: number }>(pages, 'blobs')) if (blob.refs > 0) yield blob;
}

/**
 * How far a restore moves a file's revision numbers on. Revisions written after the snapshot are lost, but caches keep
 * their pinned URLs for a year. A number for each second since puts new ones beyond them, and beyond those given out
 * after an earlier restore of the same snapshot.
 */
export const skippedNumbers = ({ takenAt }: Manifest, now: number): number =>
  1000 + Math.max(0, Math.ceil((now - Date.parse(takenAt)) / second));
