import type { ServerResponse } from 'node:http';
import { basename } from 'node:path/posix';
import { sql } from 'kysely';
import type { Selection } from '../../../../contract/archives.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { hour, minute } from '../../../platform/clock.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { insertRow, prune, type Reader } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { deliveryGate } from '../../core/access/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../../library/buckets/index.js';
import { asFolder, folderExists, isClean } from '../../library/files/index.js';
import { archiveNamer, treeNamer } from './archive-names.js';
import { type CurrentFile, filesAmong, filesBelow, storedBlobOf } from './current-files.js';
import { sendZip, type ZipEntry } from './send-zip.js';
import type { SelectedFolder, StoredSelection } from './tables.js';

const urlLife = 5 * minute;

async function requireQuota(services: Services, workspaceId: string): Promise<void> {
  const refusal = await deliveryGate(services).checkQuota(workspaceId);
  if (refusal) throw refusal;
}

async function getFolder(
  db: Reader,
  workspaceId: string,
  given: Selection['folders'][number],
): Promise<SelectedFolder> {
  const bucket = await getBucket(db, workspaceId, given.bucketId);
  const path = asFolder(given.path);
  if (path !== '' && !(await folderExists(db, bucket.id, path))) fail(404, `Folder not found: ${path}`);
  return { bucketId: bucket.id, path, name: basename(path) || bucket.name };
}

export async function createArchive(
  services: Services,
  workspaceId: string,
  given: Selection,
): Promise<{ url: string; expiresAt: string }> {
  const { db, clock, settings } = services;
  const assetIds = [...new Set(given.assetIds.map((id) => id.toLowerCase()))];
  if (assetIds.length + given.folders.length === 0) fail(422, 'Select a file or a folder');
  const missing = new Set(assetIds);
  for await (const file of filesAmong(db.read, workspaceId, assetIds)) missing.delete(file.file_id);
  if (missing.size > 0) fail(404, `Asset not found: ${[...missing][0]}`);
  const folders: SelectedFolder[] = [];
  for (const folder of given.folders) folders.push(await getFolder(db.read, workspaceId, folder));
  await requireQuota(services, workspaceId);

  const token = newToken();
  const selection = { assetIds, folders };
  const row = {
    token_hash: hashToken(token),
    workspace_id: workspaceId,
    name: onlyFolderOf(selection)?.name ?? 'Files',
    selection: JSON.stringify(selection),
    expires_at: clock.now() + urlLife,
  };
  await db.write((tx) => insertRow(tx, 'archives', row));
  return { url: `${settings.baseUrl}/api/public/archives/${token}`, expiresAt: formatTimestamp(row.expires_at) };
}

const onlyFolderOf = ({ assetIds, folders }: StoredSelection): SelectedFolder | undefined =>
  assetIds.length === 0 && folders.length === 1 ? folders[0] : undefined;

/** A single folder's contents are the top of the archive. Files that cannot be served are named in a note. */
async function* entriesOf(
  { db, clock }: Services,
  workspaceId: string,
  selection: StoredSelection,
): AsyncGenerator<ZipEntry> {
  const topName = archiveNamer();
  const withheld: string[] = [];
  async function* clean(files: AsyncIterable<CurrentFile>, pathOf: (file: CurrentFile) => string) {
    for await (const file of files) {
      if (isClean(file.scan_status))
        yield { path: pathOf(file), modifiedAt: file.updated_at, content: storedBlobOf(file) };
      else withheld.push(file.key);
    }
  }

  for (const { bucketId, path, name } of selection.folders) {
    const top = onlyFolderOf(selection) ? '' : `${topName(name)}/`;
    const pathFor = top === '' ? treeNamer(topName) : treeNamer();
    yield* clean(filesBelow(db.read, bucketId, path), ({ key }) => top + pathFor(key.slice(path.length)));
  }
  yield* clean(filesAmong(db.read, workspaceId, selection.assetIds), ({ name }) => topName(name));
  if (withheld.length === 0) return;
  const note = ['These files have not passed scanning for malware, and are not in this archive:', ...withheld, ''];
  yield { path: topName('Not included.txt'), modifiedAt: clock.now(), content: Buffer.from(note.join('\r\n')) };
}

export async function sendSelection(services: Services, response: ServerResponse, token: string): Promise<void> {
  const archive = await services.db.read
    .selectFrom('archives')
    .selectAll()
    .where('token_hash', '=', hashToken(token))
    .where('expires_at', '>', services.clock.now())
    .executeTakeFirst();
  const { workspace_id: workspaceId, name, selection } = archive ?? fail(404, 'The link is not valid, or has expired');
  await requireQuota(services, workspaceId);
  await sendZip(services, response, {
    name,
    workspaceId,
    entries: entriesOf(services, workspaceId, JSON.parse(selection)),
  });
}

export const pruneArchives = ({ db, clock }: Services): Chore => ({
  name: 'prune-archives',
  every: hour,
  run: (signal) => prune(db, 'archives', sql`expires_at < ${clock.now()}`, signal),
});
