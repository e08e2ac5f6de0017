import { UploadError } from '../errors.js';
import { inNode, nodeModule } from '../node.js';
import type { Bytes } from '../routes.js';

/** A path (in Node), a Blob or File, bytes, or a stream. */
export type UploadSource = string | Bytes | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string>;

/** Bytes of a known size that can be read again, as a retry must. */
export interface OpenSource {
  size: number;
  name?: string;
  contentType?: string;
  read(start: number, end: number): Promise<Blob | Uint8Array>;
  close?(): Promise<void>;
}

export async function openSource(source: UploadSource, signal?: AbortSignal): Promise<OpenSource> {
  if (typeof source === 'string') return openPath(source);
  if (source instanceof Blob) return openBlob(source);
  if (source instanceof ArrayBuffer) return openBytes(new Uint8Array(source));
  if (ArrayBuffer.isView(source)) return openBytes(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
  if (!(source instanceof ReadableStream || Symbol.asyncIterator in Object(source))) {
    throw new TypeError('Give a path, a Blob, bytes or a stream to upload');
  }
  return inNode
    ? spool(source as AsyncIterable<unknown>, signal)
    : openBlob(await gather(source, signal).catch(unreadable));
}

/** A browser's `Response` reads only a `ReadableStream`, and would take any other iterable for its name as text. */
async function gather(
  stream: ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string>,
  signal?: AbortSignal,
): Promise<Blob> {
  if (stream instanceof ReadableStream)
    return new Response(stream.pipeThrough(new TransformStream(), { signal })).blob();
  const parts: Blob[] = [];
  for await (const chunk of stream) {
    signal?.throwIfAborted();
    parts.push(new Blob([chunk as string]));
  }
  return new Blob(parts);
}

const openBytes = (bytes: Uint8Array): OpenSource => ({
  size: bytes.length,
  read: async (start, end) => bytes.subarray(start, end),
});

const openBlob = (blob: Blob & { name?: string }): OpenSource => ({
  size: blob.size,
  name: blob.name,
  contentType: blob.type || undefined,
  read: async (start, end) => blob.slice(start, end),
});

function unreadable(cause: unknown): never {
  if (cause instanceof UploadError) throw cause;
  throw new UploadError('unreadable', `The file cannot be read: ${(cause as Error).message}`, { cause });
}

async function openPath(path: string): Promise<OpenSource> {
  const files = nodeModule('fs/promises');
  const before = await files.stat(path).catch(unreadable);
  if (!before.isFile()) throw new UploadError('unreadable', `${path} is not a file`);

  async function read(start: number, end: number): Promise<Uint8Array> {
    const file = await files.open(path);
    try {
      const bytes = new Uint8Array(end - start);
      const { bytesRead } = await file.read(bytes, 0, bytes.length, start);
      const { size, mtimeMs } = await file.stat();
      // Halves of two versions must never become one revision.
      if (bytesRead < bytes.length || size !== before.size || mtimeMs !== before.mtimeMs) {
        throw new UploadError('file_changed', 'The file changed while it was being uploaded');
      }
      return bytes;
    } finally {
      await file.close();
    }
  }
  return {
    size: before.size,
    name: nodeModule('path').basename(path),
    read: (...range) => read(...range).catch(unreadable),
  };
}

/** The server wants the size first, so a stream waits in a temporary file. */
async function spool(stream: AsyncIterable<unknown>, signal?: AbortSignal): Promise<OpenSource> {
  const files = nodeModule('fs/promises');
  // A Node stream that fails before it is read would otherwise end the process.
  (stream as { on?(event: string, listener: () => void): void }).on?.('error', () => {});
  const folder = await files.mkdtemp(`${nodeModule('os').tmpdir()}/holdfast-upload-`);
  const close = () => files.rm(folder, { recursive: true, force: true });
  try {
    await files.writeFile(`${folder}/bytes`, stream, { signal });
    const { path } = stream as { path?: unknown };
    const name = typeof path === 'string' ? nodeModule('path').basename(path) : undefined;
    return { ...(await openPath(`${folder}/bytes`)), name, close };
  } catch (error) {
    await close();
    return unreadable(error);
  }
}
