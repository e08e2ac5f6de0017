import { createReadStream } from 'node:fs';
import { appendFile, stat } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { formatTimestamp } from '../../../../contract/time.js';
import { storedSizeOf, withCollectionPaused } from '../../../platform/blobs/index.js';
import { dumpDatabase } from '../../../platform/db/dump.js';
import { findInstallValue } from '../../../platform/db/index.js';
import { openEngine } from '../../../platform/db/open.js';
import { withJobFolder } from '../../../platform/sandbox/index.js';
import type { Services } from '../../feature.js';
import { type Claim, claimBackup } from './claim-backup.js';
import { copyBlob } from './copy-blob.js';
import { type BlobReport, eachBlob, type OnProgress } from './each-blob.js';
import { type Backup, openBackup, writeText } from './open-backup.js';
import {
  blobsIn,
  listSnapshots,
  type Manifest,
  manifestPath,
  nextSnapshotName,
  parsePages,
  readPages,
  rowsPath,
} from './snapshots.js';
import { recordGoodBackup } from './status.js';

export interface BackupOptions {
  /** Only the newest so many snapshots stay. */
  keep?: number | undefined;
  onProgress?: OnProgress;
  signal?: AbortSignal;
}

export interface BackupResult extends BlobReport {
  snapshot: string;
  takenAt: string;
  /** How many blobs the backup did not have yet. */
  copied: number;
  isEncrypted: boolean;
}

/** Adds a snapshot to the backup in a folder or at an `s3://` URL, while the server goes on serving. */
export async function backUp(services: Services, place: string, options: BackupOptions): Promise<BackupResult> {
  const backup = await openBackup(services.settings, place);
  const claim = await claimBackup(services, backup);
  try {
    const result = await withJobFolder(services.settings.dataDir, (scratch) =>
      addSnapshot(services, backup, claim, scratch.file('rows.jsonl.gz'), options),
    );
    // An older snapshot may hold the only good copy of whatever is damaged now.
    if (result.problems.length > 0) return result;
    const { snapshot, takenAt, blobs, bytes } = result;
    await recordGoodBackup(services, { place: backup.name, snapshot, takenAt, blobs, bytes });
    if (options.keep) await dropOlder(backup, claim, options.keep);
    return result;
  } finally {
    await claim.release();
  }
}

/** The rows go to `draft` first, so that a slow upload does not hold the database's snapshot open. */
async function addSnapshot(
  services: Services,
  backup: Backup,
  claim: Claim,
  draft: string,
  { onProgress = () => {}, signal }: BackupOptions,
): Promise<BackupResult> {
  const { db, clock, blobs } = services;
  const snapshot = nextSnapshotName(await listSnapshots(backup), clock.now());
  const held = await backup.blobs.sizes();
  let copied = 0;
  const { manifest, report } = await withCollectionPaused(db, clock, async () => ({
    manifest: await writeRows(services, draft, signal),
    report: await eachBlob(
      () => blobsIn(parsePages(createReadStream(draft), draft)),
      async (blob) => {
        if (held.get(blob.id) === storedSizeOf(blob)) return undefined;
        copied++;
        return copyBlob(blobs.store, backup.blobs, blobs.keys, blob, signal);
      },
      onProgress,
    ),
  }));
  await backup.files.write(rowsPath(snapshot), createReadStream(draft), (await stat(draft)).size);
  await claim.confirm();
  await writeText(backup.files, manifestPath(snapshot), JSON.stringify(manifest, null, 2));
  const takenAt = formatTimestamp(Date.parse(manifest.takenAt));
  return { ...report, snapshot, takenAt, copied, isEncrypted: backup.isEncrypted };
}

async function writeRows(
  { settings, log, db, clock }: Services,
  path: string,
  signal?: AbortSignal,
): Promise<Manifest> {
  const takenAt = new Date(clock.now()).toISOString();
  const engine = await openEngine(settings, log);
  // Each page is a gzip member of its own; together they are one valid gzip file.
  const migrations = await dumpDatabase(engine, async (page) => {
    signal?.throwIfAborted();
    await appendFile(path, await promisify(gzip)(`${JSON.stringify(page)}\n`), { mode: 0o600 });
  }).finally(() => engine.close());
  return {
    format: 1,
    takenAt,
    installId: (await findInstallValue(db.read, 'id')) as string,
    secretProof: (await findInstallValue(db.read, 'secret_proof')) as string,
    migrations,
  };
}

/** Manifests go first and blobs last, so that a snapshot which is still listed is always whole. */
async function dropOlder(backup: Backup, claim: Claim, keep: number): Promise<void> {
  const names = await listSnapshots(backup);
  const kept = names.slice(-keep);
  const needed = new Set<string>();
  for (const name of kept) for await (const { id } of blobsIn(readPages({ backup, name }))) needed.add(id);
  await claim.confirm();
  for (const name of names.slice(0, -keep)) await backup.raw.delete(manifestPath(name));
  for await (const { path } of backup.raw.list('snapshots/')) {
    if (!kept.includes(path.split('/')[1] as string)) await backup.raw.delete(path);
  }
  await backup.blobs.deleteAllBut(needed);
}
