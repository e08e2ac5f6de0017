import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';

export const blobPath = (dataDir, id) => join(dataDir, 'blobs', id.slice(-2), id);

/** Runs one statement on the file of small blobs, and gives its first value. Undefined if there is no such file. */
function onRows(dataDir, statement, ...parameters) {
  const path = join(dataDir, 'blobs/small.db');
  if (!existsSync(path)) return undefined;
  const sqlite = new Sqlite(path);
  try {
    return sqlite
      .prepare(statement)
      .pluck()
      .get(...parameters);
  } finally {
    sqlite.close();
  }
}

/** A blob's stored bytes, whether it is a row or a file; undefined if it is neither. */
export const readStored = async (dataDir, id) =>
  onRows(dataDir, 'select bytes from blobs where id = ?', id) ?? readFile(blobPath(dataDir, id)).catch(() => undefined);

/** Puts other bytes in a blob's place, behind the server's back. */
export async function overwriteStored(dataDir, id, bytes) {
  const isRow = onRows(dataDir, 'update blobs set bytes = ? where id = ? returning id', Buffer.from(bytes), id);
  if (!isRow) await writeFile(blobPath(dataDir, id), bytes);
}

export async function removeStored(dataDir, id) {
  if (!onRows(dataDir, 'delete from blobs where id = ? returning id', id)) await rm(blobPath(dataDir, id));
}
