import { statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { workerData } from 'piscina';

export interface WriterData {
  path: string;
  /** Of the file that the process reads from. */
  inode: number;
  /** Holds the bytes of the group that is being written. */
  buffer: Uint8Array;
}

/** Without a place in the shared buffer, a deletion. */
export interface Change {
  id: string;
  place?: [start: number, end: number] | undefined;
}

/** Returned, not thrown: the driver's own error class loses its fields on the way between threads. */
export interface Failure {
  code: string | undefined;
  message: string;
}

const { path, inode, buffer } = workerData as WriterData;

function connect() {
  const sqlite = new Sqlite(path, { fileMustExist: true, timeout: 30_000 });
  sqlite.exec(`pragma synchronous = full; pragma secure_delete = fast; pragma cache_size = -4096;
    pragma journal_size_limit = 33554432`);
  const insert = sqlite.prepare('insert or replace into blobs (id, bytes) values (?, ?)');
  const remove = sqlite.prepare('delete from blobs where id = ?');
  const apply = sqlite.transaction((changes: Change[]) => {
    for (const { id, place } of changes) place ? insert.run(id, buffer.subarray(...place)) : remove.run(id);
  });
  return { sqlite, apply };
}

let connection: ReturnType<typeof connect> | undefined;

export function commit(changes: Change[]): Failure | undefined {
  try {
    // An open file still takes writes after its volume or folder has gone, and they would be lost.
    if (statSync(path).ino !== inode) throw new Error(`${path} was replaced while the server ran`);
    connection ??= connect();
    connection.apply.immediate(changes);
    return undefined;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { code, message };
  }
}

export function trim(): void {
  connection?.sqlite.pragma('wal_checkpoint(truncate)');
}
