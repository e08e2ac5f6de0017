import type { IncomingMessage, ServerResponse } from 'node:http';
import { invalidArgument } from './errors.js';
import { asHeaderBytes, decodePath, parseQuery, type QueryPair, splitOnce } from './uri.js';

/** Where a mount finds the bucket: after a prefix of the path, or in the host name. */
export type Addressing = { pathPrefix: string } | { bucket: string };

/** What a request names and says, before anyone knows who sent it. */
export class S3Request {
  readonly method: string;
  readonly rawPath: string;
  readonly path: string;
  readonly queryPairs: QueryPair[];
  readonly query: Map<string, string>;
  /** Empty for the list of buckets. */
  readonly bucketName: string;
  /** Empty for a request on the bucket itself. */
  readonly key: string;
  /** The `x-amz-` headers, with those that a presigned URL carries in its query. */
  readonly amz = new Map<string, string>();
  /** Set by `allowCachedLookups`. */
  mayUseCache = false;

  constructor(
    readonly incoming: IncomingMessage,
    readonly response: ServerResponse,
    readonly addressing: Addressing,
  ) {
    const [rawPath, search] = splitOnce(incoming.url as string, '?');
    this.method = incoming.method as string;
    this.rawPath = rawPath;
    this.path = decodePath(rawPath);
    this.queryPairs = parseQuery(search);
    this.query = new Map(this.queryPairs);
    [this.bucketName, this.key] =
      'bucket' in addressing
        ? [addressing.bucket, this.path.slice(1)]
        : splitOnce(this.path.slice(addressing.pathPrefix.length + 1), '/');

    for (const [name, value] of this.queryPairs) {
      if (/^x-amz-/i.test(name)) this.amz.set(name.toLowerCase(), asHeaderBytes(value));
    }
    for (const name in incoming.headers) {
      if (name.startsWith('x-amz-')) this.amz.set(name, incoming.headers[name] as string);
    }
  }

  /** False for `/s3` on the base origin. */
  get isOnS3Origin(): boolean {
    return 'bucket' in this.addressing || this.addressing.pathPrefix === '';
  }

  /** By its lower-case name. */
  header(name: string): string | undefined {
    const value = name.startsWith('x-amz-') ? this.amz.get(name) : this.incoming.headers[name];
    return typeof value === 'string' ? value : undefined;
  }

  /** A whole number from the query. */
  count(name: string, fallback: number): number {
    return parseCount(name, this.query.get(name), fallback);
  }
}

export function parseCount(name: string, text: string | undefined, fallback: number): number {
  if (text === undefined) return fallback;
  const fits = /^\d{1,10}$/.test(text) && Number(text) < 2 ** 31;
  return fits ? Number(text) : invalidArgument(name, text, 'must be a whole number from 0 to 2147483647');
}
