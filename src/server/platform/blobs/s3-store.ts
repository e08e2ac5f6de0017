import { S3 } from '@aws-sdk/client-s3';
import { minute } from '../clock.js';
import { MiB } from '../sizes.js';
import { statusOf, withRetries } from './s3-retries.js';
import { BlobMissingError, type BlobStore, type ByteRange, type ByteSource, type Sink } from './store.js';

/** Reads go in requests of this size, so that each can be timed and repeated whole. */
export const blockSize = 4 * MiB;
const smallestPart = 8 * MiB;
/** S3 takes 10,000; the rest is room for the tags that encryption adds. */
const mostParts = 9900;

const isNoSuchKey = (error: Error): boolean => (error.cause as Error | undefined)?.name === 'NoSuchKey';

/** Google's store answers 404 for what is already gone, where S3 answers 204. A missing bucket is still a fault. */
function ignoreAbsence(error: Error): undefined {
  if (statusOf(error.cause) !== 404 || (error.cause as Error).name === 'NoSuchBucket') throw error;
}

export interface S3StoreOptions {
  /** Where the objects go beneath the URL's prefix. */
  folder?: string;
  /** Unless given, they come from wherever the AWS SDK looks for them. */
  credentials?: { accessKeyId: string; secretAccessKey: string } | undefined;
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
  readonly #folder: string;

  /** `s3://bucket/prefix?endpoint=…&region=…`. */
  constructor(storageUrl: string, { folder = 'blobs/', credentials }: S3StoreOptions = {}) {
    // On Node 20 the SDK warns of its own release plans, in plain text between the JSON lines of the log.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
    this.#folder = folder;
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
      ...(credentials && { credentials }),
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
        return void (await withRetries((options) => this.#s3.putObject({ ...object, Body }, options), 5 * minute));
      UploadId ??= (await withRetries((options) => this.#s3.createMultipartUpload(object, options))).UploadId;
      // One part stays in flight while the next is gathered.
      await sending;
      if (Body.length === 0) break;
      const PartNumber = Parts.length + 1;
      sending = withRetries(
        (options) => this.#s3.uploadPart({ ...object, UploadId, PartNumber, Body }, options),
        5 * minute,
      ).then(({ ETag }) => Parts.push({ PartNumber, ETag }));
      sending.catch(() => {});
    }
    await sending;
    await withRetries(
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
      throw isNoSuchKey(error as Error) || statusOf((error as Error).cause) === 416 ? new BlobMissingError(id) : error;
    }
  }

  async delete(id: string, mayBeUnfinished = false): Promise<void> {
    const object = this.#object(id);
    if (mayBeUnfinished) {
      const { Uploads = [] } = await withRetries((options) =>
        this.#s3.listMultipartUploads({ Bucket: this.#bucket, Prefix: object.Key }, options),
      );
      for (const { UploadId } of Uploads)
        await withRetries((options) => this.#s3.abortMultipartUpload({ ...object, UploadId }, options)).catch(
          ignoreAbsence,
        );
    }
    await withRetries((options) => this.#s3.deleteObject(object, options)).catch(ignoreAbsence);
  }

  async *list(): AsyncIterable<string> {
    for await (const { id } of this.objects()) yield id;
  }

  /** Those whose ids begin with `start`. */
  async *objects(start = ''): AsyncIterable<{ id: string; size: number }> {
    const { Bucket, Key: root } = this.#object('');
    let ContinuationToken: string | undefined;
    do {
      const request = { Bucket, Prefix: root + start, ContinuationToken };
      const page = await withRetries((options) => this.#s3.listObjectsV2(request, options));
      for (const { Key = '', Size = 0 } of page.Contents ?? []) yield { id: Key.slice(root.length), size: Size };
      ContinuationToken = page.NextContinuationToken;
    } while (ContinuationToken);
  }

  /** Undefined if there is no such object. */
  async sizeOf(id: string): Promise<number | undefined> {
    const head = await withRetries((options) => this.#s3.headObject(this.#object(id), options)).catch(ignoreAbsence);
    return head?.ContentLength;
  }

  /** Whether deleted objects stay for good: the bucket keeps versions, and no rule expires old ones under the prefix. */
  async keepsDeletedBytes(): Promise<boolean> {
    const bucket = { Bucket: this.#bucket };
    const { Status } = await withRetries((options) => this.#s3.getBucketVersioning(bucket, options));
    if (Status !== 'Enabled') return false;
    const lifecycle = await withRetries((options) => this.#s3.getBucketLifecycleConfiguration(bucket, options)).catch(
      () => undefined,
    );
    return !lifecycle?.Rules?.some(
      (rule) =>
        rule.Status === 'Enabled' &&
        rule.NoncurrentVersionExpiration &&
        this.#object('').Key.startsWith(rule.Filter?.Prefix ?? rule.Prefix ?? ''),
    );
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
    await withRetries((options) =>
      this.#s3.putObject({ Bucket: this.#bucket, Key: `${this.#prefix}owner`, Body }, options),
    );
  }

  #object(id: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: `${this.#prefix}${this.#folder}${id}` };
  }

  #get(request: { Bucket: string; Key: string; Range?: string }): Promise<Buffer> {
    return withRetries(async (options) => {
      const { Body, ContentLength } = await this.#s3.getObject(request, options);
      const bytes = (await Body?.transformToByteArray()) ?? new Uint8Array();
      if (bytes.length !== (ContentLength ?? bytes.length)) throw new Error('The answer was cut short');
      return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    });
  }
}
