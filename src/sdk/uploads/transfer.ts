import { ApiError, HoldfastError } from '../errors.js';
import { type ClientOptions, retryPolicyOf, send } from '../request.js';
import { sleep, withRetries } from '../retry.js';
import type { CallOptions } from '../routes.js';
import { sendBody } from './send-body.js';
import type { OpenSource } from './source.js';

/** Well under the 100 MB at which common proxies cap a body. A larger file goes in chunks of this size. */
const chunkSize = 16 * 1024 * 1024;
/** Resuming costs nothing, so transfers outwait a server's restart: about a minute in all. */
const transferRetries = 9;
const tusVersion = { 'Tus-Resumable': '1.0.0' };

export interface Destination {
  uploadUrl: string;
  tusUrl: string;
}

export interface Transfer extends Pick<CallOptions, 'signal' | 'retry'> {
  source: OpenSource;
  to: Destination;
  onSent(bytes: number): void;
}

function retrying<T>(client: ClientOptions, transfer: Transfer, attempt: (failures: number) => Promise<T>): Promise<T> {
  const policy = retryPolicyOf({ ...client, retry: { retries: transferRetries, ...client.retry } }, transfer);
  return withRetries(policy, { repeatable: true, signal: transfer.signal }, attempt);
}

const hasStatus = (error: unknown, status: number): boolean => error instanceof ApiError && error.status === status;
const isJoining = (error: unknown): error is ApiError => error instanceof ApiError && error.code === 'upload_joining';

/** Sends all of a file's bytes: in one PUT if it is small, by tus if it is large or the presigned URL has expired. */
export async function transferBytes(client: ClientOptions, transfer: Transfer): Promise<void> {
  const { source, to, signal, onSent } = transfer;
  if (source.size > chunkSize) return sendInChunks(client, transfer);
  const headers = { 'Content-Type': 'application/octet-stream' };
  const body = await source.read(0, source.size);
  try {
    await retrying(client, transfer, () =>
      sendBody(client, { method: 'PUT', url: to.uploadUrl, headers, body, signal, onSent }),
    );
    onSent(source.size);
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    await sendInChunks(client, transfer);
  }
}

function offsetIn(headers: Headers): number {
  const offset = headers.get('upload-offset');
  if (offset === null) throw new HoldfastError('The answer to a resumable upload has no Upload-Offset header');
  return Number(offset);
}

async function sendInChunks(client: ClientOptions, transfer: Transfer): Promise<void> {
  const { source, to, signal, onSent } = transfer;

  /** Joining a large file's chunks may take the server many minutes. That is no failure, so it costs no retry. */
  async function askOffset(): Promise<number> {
    for (;;) {
      try {
        return offsetIn((await send(client, to.tusUrl, { method: 'HEAD', headers: tusVersion, signal })).headers);
      } catch (error) {
        if (!isJoining(error)) throw error;
        await sleep((error.retryAfter ?? 1) * 1000, signal);
      }
    }
  }

  async function sendChunk(offset: number): Promise<number> {
    const body = await source.read(offset, Math.min(source.size, offset + chunkSize));
    const headers = { ...tusVersion, 'Upload-Offset': `${offset}`, 'Content-Type': 'application/offset+octet-stream' };
    const request = { url: to.tusUrl, headers, body, signal, onSent: (bytes: number) => onSent(offset + bytes) };
    try {
      return offsetIn(await sendBody(client, { method: 'PATCH', ...request }));
    } catch (error) {
      // An earlier request that was cut may have been stored after the offset was asked for.
      const actual = hasStatus(error, 409) || isJoining(error) ? await askOffset() : offset;
      if (actual === offset) throw error;
      return actual;
    }
  }

  for (let offset = 0; offset < source.size; onSent(offset)) {
    offset = await retrying(client, transfer, async (failures) => {
      const from = failures === 0 ? offset : await askOffset();
      return from < source.size ? sendChunk(from) : from;
    });
  }
}

/** Frees an upload's reserved storage, at no cost to the API's rate limits. False if that must wait for its expiry. */
export const abandon = (client: ClientOptions, { tusUrl }: Destination): Promise<boolean> =>
  send(client, tusUrl, { method: 'DELETE', headers: tusVersion, signal: AbortSignal.timeout(5000) }).then(
    () => true,
    (error) => hasStatus(error, 410),
  );
