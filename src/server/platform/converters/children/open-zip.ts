import { createWriteStream } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { Writable } from 'node:stream';
import { configure, type Entry, Reader, ZipReader, ZipWriter } from '@zip.js/zip.js';
import { ConversionError, encrypted, unreadable } from '../conversion-error.js';
import { maxEntries } from '../engines/archives.js';

configure({ useWebWorkers: false });

export const deflate64 = 9;

class FileReader extends Reader<FileHandle> {
  constructor(
    private readonly file: FileHandle,
    size: number,
  ) {
    super(file);
    this.size = size;
  }

  override async readUint8Array(position: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(Math.max(0, Math.min(length, this.size - position)));
    await this.file.read(bytes, 0, bytes.length, position);
    return bytes;
  }
}

/** Lends `work` the entries of a ZIP. Their names are not checked, since nothing is extracted under them. */
export async function withZip<Result>(
  path: string,
  format: string,
  work: (entries: Entry[]) => Promise<Result>,
): Promise<Result> {
  const file = await open(path);
  try {
    const zip = new ZipReader(new FileReader(file, (await file.stat()).size), { strictness: 'tolerant' });
    const entries: Entry[] = [];
    for await (const entry of zip.getEntriesGenerator()) {
      if (entry.encrypted) throw encrypted();
      if (entries.push(entry) > maxEntries) {
        throw new ConversionError('input_limit', `An archive may have at most ${maxEntries} entries`);
      }
    }
    return await work(entries);
  } catch (error) {
    const isOurs = error instanceof ConversionError || (error as NodeJS.ErrnoException).syscall === 'write';
    throw isOurs ? error : unreadable(format, 'it is damaged, cut short, or of another format');
  } finally {
    await file.close();
  }
}

async function copyEntry(entry: Entry, name: string, zip: ZipWriter<unknown>): Promise<void> {
  const { lastModDate, externalFileAttributes, versionMadeBy, compressionMethod, uncompressedSize, signature } = entry;
  const attributes = { lastModDate, externalFileAttributes, versionMadeBy };
  if (entry.directory || name.endsWith('/')) {
    await zip.add(name, undefined, { ...attributes, directory: true });
    return;
  }
  const passThrough = compressionMethod !== deflate64;
  const packing = passThrough ? { passThrough, compressionMethod, uncompressedSize, signature } : { level: 0 };
  const { readable, writable } = new TransformStream();
  await Promise.all([
    entry.getData(writable, { passThrough, checkSignature: !passThrough }),
    zip.add(
      name,
      { readable, size: passThrough ? entry.compressedSize : uncompressedSize },
      { ...attributes, ...packing },
    ),
  ]);
}

/** Copies entries under new names, without packing them again. Those in Deflate64 are stored unpacked. */
export async function writeZip(path: string, entries: [name: string, Entry][]): Promise<void> {
  const zip = new ZipWriter(Writable.toWeb(createWriteStream(path)) as WritableStream);
  for (const [name, entry] of entries) await copyEntry(entry, name, zip);
  await zip.close();
}
