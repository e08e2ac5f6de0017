import { setTimeout as sleep } from 'node:timers/promises';
import { paginateListObjectsV2, S3 } from '@aws-sdk/client-s3';
import { minute, second } from '../clock.js';
import { errorCode, UnavailableError } from '../errors.js';
import { MiB } from '../sizes.js';
import { BlobMissingError, type BlobStore, type ByteRange, type ByteSource, type Sink } from './store.js';

/** Reads go in requests of this size, so that each can be timed and repeated whole. */
export const blockSize = 4 * MiB;
const smallestPart = 8 * MiB;
/** S3 takes 10,000; the rest is room for the tags that encryption adds. */
const mostParts = 9900;
const attempts = 3;

type Call<Result> = (options: { abortSignal: AbortSignal }) => Promise<Result>;

const statusOf = (error: unknown): number =>
  (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode ?? 0;
const isNoSuchKey = (error: unknown): boolean => (error as { cause?: Error }).cause?.name === 'NoSuchKey';

/** The SDK neither times nor retries the reading of a body, so both happen here, around the whole call. */
async function persist<Result>(call: Call<Result>, timeout = 30 * second): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await call({ abortSignal: AbortSignal.timeout(timeout) });
    } catch (error) {
      const status = statusOf(error);
      const isFinal = status >= 300 && status < 500 && status !== 408 && status !== 429;
      if (isFinal || attempt === attempts) throw new UnavailableError('storage', error);
      await sleep((errorCode(error) === 'ECONNREFUSED' ? 50 : 400) * attempt * (1 + Math.random()));
    }
  }
}

/** Every part but the last has the same size, which some stores insist on. The last may be empty. */
async function* partsOf(source: ByteSource, size: number): AsyncIterable<Buffer> {
  let [chunks, length]: [Buffer[], number] = [[], 0];
  for await (const chunk of source) {
    chunks.push(chunk);
    length += chunk.length;
    while (length >= size) {
      const joined = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
      [chunks, length] = [[joined.subarray(size)], length - size];
      yield joined.subarray(0, size);
    }
  }
  yield Buffer.concat(chunks);
}

export class S3Store implements BlobStore {
  readonly #s3: S3;
  readonly #bucket: string;
  readonly #prefix: string;

  /** `s3://bucket/prefix?endpoint=…&region=…`. Credentials come from wherever the AWS SDK looks for them. */
  constructor(storageUrl: string) {
    const { hostname, pathname, searchParams } = new URL(storageUrl);
    const endpoint = searchParams.get('endpoint');
    this.#bucket = hostname;
    this.#prefix = decodeURIComponent(pathname)
      .split('/')
      .filter(Boolean)
      .map((part) => `${part}/`)
      .join('');
    this.#s3 = new S3({
      region: searchParams.get('region') ?? process.env.AWS_REGION ?? 'us-east-1',
      ...(endpoint && { endpoint, forcePathStyle: searchParams.get('pathStyle') !== 'false' }),
      maxAttempts: 1,
      // Many stores refuse the SDK's own checksums. The signature already covers each body's SHA-256.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
    });
  }

  async write(id: string, source: ByteSource, largest = 0): Promise<void> {
    const object = this.#object(id);
    const partSize = Math.max(smallestPart, Math.ceil(largest / mostParts));
    const Parts: { PartNumber: number; ETag?: string | undefined }[] = [];
    let UploadId: string | undefined;
    let sending: Promise<unknown> = Promise.resolve();
    for await (const Body of partsOf(source, partSize)) {
      if (!UploadId && Body.length < partSize)
        return void (await persist((options) => this.#s3.putObject({ ...object, Body }, options), 5 * minute));
      UploadId ??= (await persist((options) => this.#s3.createMultipartUpload(object, options))).UploadId;
      // One part stays in flight while the next is gathered.
      await sending;
      if (Body.length === 0) break;
      const PartNumber = Parts.length + 1;
      sending = persist(
        (options) => this.#s3.uploadPart({ ...object, UploadId, PartNumber, Body }, options),
        5 * minute,
      ).then(({ ETag }) => Parts.push({ PartNumber, ETag }));
      sending.catch(() => {});
    }
    await sending;
    await persist(
      (options) => this.#s3.completeMultipartUpload({ ...object, UploadId, MultipartUpload: { Parts } }, options),
      10 * minute,
    );
  }

  async read(id: string, { start, end }: ByteRange, sink: Sink): Promise<void> {
    for (let position = start; position <= end; position += blockSize) {
      const length = Math.min(blockSize, end + 1 - position);
      const bytes = await this.fetch(id, position, length);
      if (bytes.length < length) throw new BlobMissingError(id);
      await sink(bytes);
    }
  }

  /** Up to `length` bytes: fewer where the blob ends. */
  async fetch(id: string, start: number, length: number): Promise<Buffer> {
    try {
      return await this.#get({ ...this.#object(id), Range: `bytes=${start}-${start + length - 1}` });
    } catch (error) {
      throw isNoSuchKey(error) || statusOf((error as Error).cause) === 416 ? new BlobMissingError(id) : error;
    }
  }

  async delete(id: string, mayBeUnfinished = false): Promise<void> {
    const object = this.#object(id);
    if (mayBeUnfinished) {
      const { Uploads = [] } = await persist((options) =>
        this.#s3.listMultipartUploads({ Bucket: this.#bucket, Prefix: object.Key }, options),
      );
      for (const { UploadId } of Uploads)
        await persist((options) => this.#s3.abortMultipartUpload({ ...object, UploadId }, options));
    }
    await persist((options) => this.#s3.deleteObject(object, options));
  }

  async *list(): AsyncIterable<string> {
    const { Bucket, Key: Prefix } = this.#object('');
    for await (const { Contents = [] } of paginateListObjectsV2({ client: this.#s3 }, { Bucket, Prefix })) {
      for (const { Key = '' } of Contents) yield Key.slice(Prefix.length);
    }
  }

  async freeBytes(): Promise<number> {
    return Number.POSITIVE_INFINITY;
  }

  readOwner(): Promise<string | null> {
    return this.#get({ Bucket: this.#bucket, Key: `${this.#prefix}owner` }).then(String, (error) =>
      isNoSuchKey(error) ? null : Promise.reject(error),
    );
  }

  async writeOwner(Body: string): Promise<void> {
    await persist((options) =>
      this.#s3.putObject({ Bucket: this.#bucket, Key: `${this.#prefix}owner`, Body }, options),
    );
  }

  #object(id: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: `${this.#prefix}blobs/${id}` };
  }

  #get(request: { Bucket: string; Key: string; Range?: string }): Promise<Buffer> {
    return persist(async (options) => {
      const { Body, ContentLength } = await this.#s3.getObject(request, options);
      const bytes = (await Body?.transformToByteArray()) ?? new Uint8Array();
      if (bytes.length !== (ContentLength ?? bytes.length)) throw new Error('The answer was cut short');
      return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    });
  }
}
