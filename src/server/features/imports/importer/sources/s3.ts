import type { IncomingHttpHeaders } from 'node:http';
import type { S3Tag } from '../../../../../contract/s3-buckets.js';
import type { Services } from '../../../feature.js';
import { tagFromPair } from '../../../library/details/index.js';
import {
  type Attributes,
  contentHeaderNames,
  encodePath,
  fileKeyOf,
  hashing,
  redirectHeader,
} from '../../../s3/index.js';
import { SourceError } from '../../fetching/index.js';
import { isAmazon, S3Client, type S3Settings } from './s3-client.js';
import { checkFor, parseEtag } from './s3-verify.js';
import { downloadLimits, type Source, type SourceFile, type SourcePage } from './source.js';

/** Parsing a page holds the event loop, so it is half of what S3 allows. */
const pageSize = 500;

interface S3File extends SourceFile {
  /** The key at the source. */
  object: string;
  size: number;
}

interface ListedObject {
  Key: string;
  Size: string;
  ETag?: string;
  LastModified?: string;
}

function storedHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  const isStored = (name: string) =>
    contentHeaderNames.includes(name) || name === redirectHeader || name.startsWith('x-amz-meta-');
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (isStored(name) ? [[name, String(value)]] : [])),
  );
}

export function s3Source(services: Services, settings: S3Settings): Source<S3File> {
  const client = new S3Client(services, settings);
  // Amazon has many addresses for one bucket.
  const home = isAmazon(client.url) ? settings.bucket : client.url.replace(/^\w+:/, '');
  const publicUrl = new URL(settings.publicUrl ?? client.url).href.replace(/\/+$/, '');

  function toFile({ Key, Size, ETag = '', LastModified = '' }: ListedObject): S3File {
    const { md5, parts } = parseEtag(ETag);
    return {
      origin: `s3:${home}/${Key}`,
      url: `${publicUrl}/${encodePath(Key)}`,
      object: Key,
      key: fileKeyOf(Key),
      size: Number(Size),
      // New headers or metadata change only the date.
      version: `${ETag} ${Size} ${LastModified}`,
      md5: parts ? undefined : md5,
      modifiedAt: Date.parse(LastModified) || undefined,
    };
  }

  async function list(cursor: string, signal: AbortSignal): Promise<SourcePage<S3File>> {
    const query = {
      'list-type': '2',
      'max-keys': String(pageSize),
      ...(settings.prefix && { prefix: settings.prefix }),
      ...(cursor && { 'continuation-token': cursor }),
    };
    const {
      Contents = [],
      IsTruncated,
      NextContinuationToken,
    } = await client.readDocument('ListBucketResult', { query, signal });
    const objects: ListedObject[] = Contents;
    const hasMore = String(IsTruncated).trim() === 'true';
    const isSound = objects.every(({ Key, Size }) => typeof Key === 'string' && /^\d{1,15}$/.test(Size));
    if (!isSound || (hasMore && !(NextContinuationToken && typeof NextContinuationToken === 'string')))
      throw new SourceError("The source's list of objects is not as S3 defines it");
    const isMarker = ({ Key, Size }: ListedObject) => Key.endsWith('/') && Size === '0';
    return {
      files: objects.filter((object) => !isMarker(object)).map(toFile),
      folders: objects.filter(isMarker).map(({ Key }) => Key),
      cursor: hasMore ? NextContinuationToken : null,
    };
  }

  async function tagsOf(key: string, signal: AbortSignal): Promise<S3Tag[]> {
    const { TagSet } = await client.readDocument('Tagging', { key, query: { tagging: '' }, signal });
    const tags: { Key?: unknown; Value?: unknown }[] = TagSet?.Tag ?? [];
    return tags.map(({ Key, Value = '' }) => ({ key: String(Key), value: String(Value) }));
  }

  return {
    filesAtOnce: 16,
    keepsKeys: true,
    isOneServer: true,
    list,
    fetch(file, { signal, read }) {
      const { object: key } = file;
      const request = { ...downloadLimits, key, signal, headers: { 'X-Amz-Checksum-Mode': 'ENABLED' } };
      return client.send(request, async (response, renew) => {
        const headers = storedHeaders(response.headers);
        const length = Number(response.headers['content-length'] ?? Number.NaN);
        // An encoding that changes the length is a proxy's, not the object's.
        const isPacked = headers['content-encoding'] !== undefined && length !== file.size;
        if (isPacked) delete headers['content-encoding'];
        const size = isPacked || Number.isNaN(length) ? file.size : length;
        const check = await checkFor(client, { key, size, headers: response.headers }, signal);
        const tags = Number(response.headers['x-amz-tagging-count']) > 0 ? await tagsOf(key, signal) : undefined;
        return read(
          {
            key: fileKeyOf(key),
            size,
            bytes: hashing(response.body({ decompress: isPacked }), check?.hasher),
            declaredType: headers['content-type'],
            encoding: headers['content-encoding'],
            attributes: JSON.stringify({ headers, checksum: check?.checksum, tags } satisfies Attributes),
            details: { tags: tags?.map(tagFromPair) ?? [] },
            verify: check?.verify,
          },
          renew,
        );
      });
    },
  };
}
