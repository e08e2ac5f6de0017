import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { BlobMissingError } from '../../../platform/blobs/index.js';
import { Secrets } from '../../../platform/crypto/secrets.js';
import { StartupError } from '../../../platform/errors.js';
import { backupPlaceProblem } from '../../../settings/backup-fields.js';
import type { Settings } from '../../../settings/index.js';
import { BackupBlobs } from './backup-blobs.js';
import { EncryptedMedium } from './encrypted-medium.js';
import { FolderMedium } from './folder-medium.js';
import type { Medium } from './medium.js';

/** Present in an encrypted backup. It tells a wrong key from a damaged file. */
export const keyProofFile = 'encrypted';
/** The id of the install whose backup it is. */
export const ownerFile = 'blobs/owner';
/** The install's secret, if it generated its own. */
export const secretFile = 'secret.key';

export interface Backup {
  /** For messages: the folder, or the URL without its query. */
  name: string;
  /** Undefined on S3. */
  folder: string | undefined;
  isEncrypted: boolean;
  /** The files as they are stored. */
  raw: Medium;
  /** The same files, decrypted if need be. */
  files: Medium;
  blobs: BackupBlobs;
}

/** A small file's text, or undefined if there is none. */
export function readText(medium: Medium, path: string): Promise<string | undefined> {
  return text(medium.read(path)).then(
    (found) => found.trim(),
    (error) => (error instanceof BlobMissingError ? undefined : Promise.reject(error)),
  );
}

export function writeText(medium: Medium, path: string, content: string): Promise<void> {
  const bytes = Buffer.from(`${content}\n`);
  return medium.write(path, [bytes], bytes.length);
}

export const keyProofOf = (backupKey: string): string => new Secrets(backupKey).sign('backup', 'proof');

export const nameOfPlace = (place: string): string =>
  place.startsWith('s3://') ? place.replace(/\?.*/, '') : resolve(place);

/** Opens the backup in a folder or at an `s3://` URL, and changes nothing there. */
export async function openBackup(settings: Settings, place: string): Promise<Backup> {
  const problem = backupPlaceProblem(place);
  if (problem) throw new StartupError(`The place of a backup ${problem}.`);
  const name = nameOfPlace(place);
  const folder = place.startsWith('s3://') ? undefined : name;
  const raw = folder ? new FolderMedium(folder) : new (await import('./s3-medium.js')).S3Medium(place, settings);
  const { backupKey } = settings;
  const proof = await readText(raw, keyProofFile);
  if (proof !== undefined && !(backupKey && keyProofOf(backupKey) === proof)) {
    const fault = backupKey ? 'is not the key' : 'must be set to the key';
    throw new StartupError(`HOLDFAST_BACKUP_KEY ${fault} that ${name} is encrypted with.`);
  }
  // A backup is encrypted from its first snapshot, or never.
  const isEncrypted = backupKey !== undefined && (proof !== undefined || !(await readText(raw, ownerFile)));
  const files = isEncrypted ? new EncryptedMedium(raw, Buffer.from(backupKey, 'hex')) : raw;
  return { name, folder, isEncrypted, raw, files, blobs: new BackupBlobs(files) };
}
