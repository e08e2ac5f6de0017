import { createReadStream } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import type { StoredBlob } from '../../platform/blobs/index.js';
import type { Page } from '../../platform/db/dump.js';
import { errorMessage, StartupError } from '../../platform/errors.js';

// A backup folder holds `blobs/`, shared by all snapshots and laid out as the disk store is; `secret.key`, if the
// install generated its own; and `snapshots/<time>/`, each with `manifest.json` and `rows.jsonl.gz`, a page a line.

const manifest = z.object({
  format: z.literal(1, 'it was made by a newer Holdfast'),
  takenAt: z.iso.datetime(),
  installId: z.string(),
  secretProof: z.string(),
  migrations: z.array(z.string()),
});
export type Manifest = z.output<typeof manifest>;

export const snapshotsIn = (folder: string): string => join(folder, 'snapshots');
export const rowsFile = 'rows.jsonl.gz';
export const manifestFile = 'manifest.json';
export const unfinished = 'unfinished';

/** The names of the finished snapshots, oldest first. */
export async function listSnapshots(folder: string): Promise<string[]> {
  const names = await readdir(snapshotsIn(folder)).catch(() => []);
  return names.filter((name) => /^\d{8}T/.test(name)).sort();
}

export async function readManifest(snapshot: string): Promise<Manifest> {
  try {
    return manifest.parse(JSON.parse(await readFile(join(snapshot, manifestFile), 'utf8')));
  } catch (error) {
    throw new StartupError(
      `Cannot use the snapshot ${snapshot}: ${error instanceof z.ZodError ? error.issues[0]?.message : errorMessage(error)}`,
    );
  }
}

export async function* readPages(snapshot: string): AsyncIterable<Page> {
  const path = join(snapshot, rowsFile);
  try {
    // Not readline, which also breaks lines at U+2028, as a file name may hold it.
    let rest = '';
    for await (const text of pipeline(createReadStream(path), createGunzip(), () => {}).setEncoding('utf8')) {
      const lines = (text as string).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() as string;
      for (const line of lines) yield JSON.parse(line);
    }
  } catch (error) {
    throw new StartupError(`${path} is damaged: ${errorMessage(error)}`);
  }
}

/** The blobs that a snapshot's rows name. */
export async function* blobsOf(snapshot: string): AsyncIterable<StoredBlob> {
  let reached = false;
  for await (const { table, rows } of readPages(snapshot)) {
    if (table !== 'blobs' && reached) return;
    if (table !== 'blobs') continue;
    reached = true;
    yield* rows.filter((row) => Number(row.refs) > 0) as unknown as StoredBlob[];
  }
}
