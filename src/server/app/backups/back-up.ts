import { mkdir, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Services } from '../../features/feature.js';
import { DiskStore, withCollectionPaused } from '../../platform/blobs/index.js';
import { dumpDatabase } from '../../platform/db/dump.js';
import { listApplied } from '../../platform/db/migrate.js';
import { openEngine } from '../../platform/db/open.js';
import { flushFolder, replaceFile } from '../../platform/durable-files.js';
import { StartupError } from '../../platform/errors.js';
import { lockFile } from '../../platform/file-lock.js';
import { loadSecret, secretPath } from '../data-folder.js';
import { readInstallValue } from '../install-identity.js';
import {
  blobsOf,
  listSnapshots,
  type Manifest,
  manifestFile,
  rowsFile,
  snapshotsIn,
  unfinished,
} from './backup-folder.js';
import { copyBlob, hasCompleteBlob } from './copy-blob.js';
import { type BlobReport, eachBlob, type OnProgress } from './each-blob.js';

export interface BackupResult extends BlobReport {
  snapshot: string;
  /** How many blobs the folder did not have yet. */
  copied: number;
}

/** Adds a snapshot to a backup folder, while the server goes on serving. With `keep`, only the newest so many stay. */
export async function backUp(
  services: Services,
  folder: string,
  keep: number | undefined,
  onProgress: OnProgress,
): Promise<BackupResult> {
  const { db, clock, blobs } = services;
  const { store, release } = await claimFolder(services, folder);
  try {
    const draft = join(snapshotsIn(folder), unfinished);
    await rm(draft, { recursive: true, force: true });
    await mkdir(draft, { recursive: true });
    const snapshot = new Date(clock.now()).toISOString().replace(/[-:]/g, '');
    let copied = 0;
    const report = await withCollectionPaused(db, clock, async () => {
      await writeRows(services, draft);
      return eachBlob(
        () => blobsOf(draft),
        async (blob) => {
          if (await hasCompleteBlob(store, blob)) return undefined;
          copied++;
          return copyBlob(blobs.store, store, blobs.keys, blob);
        },
        onProgress,
      );
    });
    // A snapshot gets its name only once everything that it needs is on disk.
    await flushFolder(draft);
    await rename(draft, join(snapshotsIn(folder), snapshot));
    await flushFolder(snapshotsIn(folder));
    // An older snapshot may hold the only good copy of whatever is damaged now.
    if (keep && report.problems.length === 0) await dropOlder(folder, store, keep);
    return { ...report, snapshot, copied };
  } finally {
    release();
  }
}

async function claimFolder({ settings, db }: Services, folder: string): Promise<{ store: DiskStore; release(): void }> {
  if (`${resolve(folder)}${sep}`.startsWith(`${settings.dataDir}${sep}`))
    throw new StartupError('A backup cannot go inside the data folder.');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const entries = await readdir(folder);
  if (!entries.includes('backup.lock') && entries.some((name) => name !== 'lost+found')) {
    throw new StartupError(`${folder} is neither empty nor a Holdfast backup.`);
  }
  const release = await lockFile(join(folder, 'backup.lock'), `Another backup is writing to ${folder}.`);
  const store = await DiskStore.open(join(folder, 'blobs'));
  const installId = (await readInstallValue(db, 'id')) as string;
  if (((await store.readOwner()) ?? installId) !== installId) {
    release();
    throw new StartupError(`${folder} holds the backups of another install.`);
  }
  await store.writeOwner(installId);
  if (!settings.secretKey) await replaceFile(secretPath(folder), await loadSecret(settings, false));
  return { store, release };
}

async function writeRows({ settings, log, db, clock }: Services, snapshot: string): Promise<void> {
  const engine = await openEngine(settings, log);
  const file = await open(join(snapshot, rowsFile), 'w', 0o600);
  try {
    const manifest: Manifest = {
      format: 1,
      takenAt: new Date(clock.now()).toISOString(),
      installId: (await readInstallValue(db, 'id')) as string,
      secretProof: (await readInstallValue(db, 'secret_proof')) as string,
      migrations: await listApplied(engine),
    };
    // Each page is a gzip member of its own; together they are one valid gzip file.
    await dumpDatabase(engine, async (page) => file.appendFile(await promisify(gzip)(`${JSON.stringify(page)}\n`)));
    await file.datasync();
    await writeFile(join(snapshot, manifestFile), JSON.stringify(manifest, null, 2), { flush: true });
  } finally {
    await file.close();
    await engine.close();
  }
}

async function dropOlder(folder: string, store: DiskStore, keep: number): Promise<void> {
  const snapshots = (await listSnapshots(folder)).map((name) => join(snapshotsIn(folder), name));
  const needed = new Set<string>();
  for (const snapshot of snapshots.slice(-keep)) for await (const { id } of blobsOf(snapshot)) needed.add(id);
  for (const snapshot of snapshots.slice(0, -keep)) await rm(snapshot, { recursive: true });
  for await (const id of store.list()) if (!needed.has(id)) await store.delete(id);
}
