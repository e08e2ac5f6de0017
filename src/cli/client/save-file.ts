import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ApiError, type Client } from '../../sdk/index.js';
import { CliError } from './exit-codes.js';
import { sha256Of } from './local-files.js';

const attempts = 4;

export interface FileToSave {
  assetId: string;
  key: string;
  size: number;
  /** SHA-256 of the bytes. */
  etag: string;
  lastModified: string;
  /** Where it is to be saved. */
  path: string;
}

interface Saving {
  signal: AbortSignal;
  /** Told how many of the file's bytes are on the disk. */
  onProgress(bytes: number): void;
}

const sizeAt = async (path: string): Promise<number | undefined> => (await stat(path).catch(() => undefined))?.size;

export async function holdsBytes(source: string, { size, etag }: Pick<FileToSave, 'size' | 'etag'>): Promise<boolean> {
  return (await sizeAt(source)) === size && (await sha256Of({ source, size }).catch(() => '')) === etag;
}

/** Adds to the part that is there. Resolves with the hash of the revision that the server is sending. */
async function fetchRest(
  client: Client,
  file: FileToSave,
  part: string,
  { signal, onProgress }: Saving,
): Promise<string> {
  const { url } = await client.files.preview(file.assetId, { download: true }, { signal });
  const kept = (await sizeAt(part)) ?? 0;
  const resume = kept > 0 && kept < file.size && { Range: `bytes=${kept}-`, 'If-Range': `"${file.etag}"` };
  const response = await fetch(url, { signal, headers: { ...resume, 'Accept-Encoding': 'identity' } });
  if (!response.ok) throw new Error(`The file's address answered ${response.status}`);
  let saved = response.status === 206 ? kept : 0;
  async function* counted() {
    for await (const chunk of response.body ?? []) {
      yield chunk;
      saved += chunk.length;
      onProgress(saved);
    }
  }
  await pipeline(counted, createWriteStream(part, { flags: saved > 0 ? 'a' : 'w' }));
  return /[\da-f]{64}/.exec(response.headers.get('etag') ?? '')?.[0] ?? file.etag;
}

/** The bytes gather in a hidden file, which a later run resumes, and take the file's name only once their hash is right. */
export async function saveFile(client: Client, file: FileToSave, saving: Saving): Promise<void> {
  await mkdir(dirname(file.path), { recursive: true });
  const part = join(dirname(file.path), `.holdfast-${file.assetId}.part`);
  let problem = '';
  for (let attempt = 0; attempt < attempts; attempt++) {
    try {
      const etag = await fetchRest(client, file, part, saving);
      if (await holdsBytes(part, { size: (await sizeAt(part)) ?? 0, etag })) {
        await utimes(part, new Date(), new Date(file.lastModified));
        return await rename(part, file.path);
      }
      problem = 'The bytes that arrived do not have the right hash';
      await rm(part);
    } catch (error) {
      saving.signal.throwIfAborted();
      // Neither a refusal nor a fault of the local disk passes with another try.
      if (error instanceof ApiError || 'syscall' in (error as Error)) throw error;
      problem = (error as Error).message;
    }
  }
  throw new CliError('unavailable', `${problem}. Run the command again to resume.`);
}
