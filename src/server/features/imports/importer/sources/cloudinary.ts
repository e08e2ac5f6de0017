import { hash } from 'node:crypto';
import { z } from 'zod';
import type { ImportSource } from '../../../../../contract/imports.js';
import type { StoredBlob } from '../../../../platform/blobs/index.js';
import { hour, second } from '../../../../platform/clock.js';
import type { OutboundResponse } from '../../../../platform/outbound/index.js';
import { parseRetryAfter } from '../../../../platform/retry-after.js';
import { MiB } from '../../../../platform/sizes.js';
import type { Services } from '../../../feature.js';
import {
  BusyError,
  fetchRemote,
  maxRedirects,
  requireSuccess,
  SourceError,
  sizeOf,
  statusProblem,
} from '../../fetching/index.js';
import { type CloudinaryFile, cloudinaryAsset, toCloudinaryFile } from './cloudinary-asset.js';
import { downloadLimits, type FetchOptions, type Source, type SourcePage, withoutSecrets } from './source.js';

type Settings = Extract<ImportSource, { type: 'cloudinary' }>;

/** The API lists one of these at a time. Other delivery types, such as `fetch`, are copies of files kept elsewhere. */
const listings = ['image', 'video', 'raw'].flatMap((kind) =>
  ['upload', 'private', 'authenticated'].map((type) => `${kind}/${type}`),
);
const maxJsonBytes = 16 * MiB;

const resourceList = z.object({ resources: z.array(cloudinaryAsset), next_cursor: z.string().nullish() });
const refusal = z.object({ error: z.object({ message: z.string() }) });

export const apiUrlOf = ({ apiUrl = 'https://api.cloudinary.com', cloudName }: Settings): string =>
  `${apiUrl.replace(/\/+$/, '')}/v1_1/${cloudName}`;

async function readJson<Schema extends z.ZodType>(schema: Schema, response: OutboundResponse) {
  const text = String(await response.bytes(maxJsonBytes));
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

class NotOriginalError extends SourceError {}

export function cloudinarySource(services: Services, settings: Settings): Source<CloudinaryFile> {
  const { cloudName, apiKey, apiSecret } = settings;
  const { clock } = services;
  const api = apiUrlOf(settings);

  /** The limit starts afresh on the hour, unless the answer names another time. */
  function limitReached({ headers }: OutboundResponse): BusyError {
    const now = clock.now();
    const reset = parseRetryAfter(headers['x-featureratelimit-reset']?.toString(), now) ?? hour - (now % hour);
    return new BusyError("Cloudinary's hourly limit on API calls is used up", reset + 5 * second);
  }

  async function requireAccepted(response: OutboundResponse): Promise<void> {
    const { status, headers } = response;
    if (status === 200) return;
    if (status === 420 || (status === 429 && headers['x-featureratelimit-reset'])) throw limitReached(response);
    const message = (await readJson(refusal, response))?.error.message ?? headers['x-cld-error']?.toString();
    const said = message ? `: ${withoutSecrets(message, [apiKey, apiSecret])}` : '';
    const advice = status === 401 ? '. Check the cloud name, the API key and its secret' : '';
    requireSuccess(
      response,
      `${statusProblem(status, 'Cloudinary') ?? `Cloudinary answered ${status}`}${said}${advice}`,
    );
  }

  /** A cursor is the listing's number, then Cloudinary's own cursor within it. */
  async function list(cursor: string, signal: AbortSignal): Promise<SourcePage<CloudinaryFile>> {
    const [index, next_cursor]: [number, string?] = cursor ? JSON.parse(cursor) : [0];
    const query = new URLSearchParams({
      max_results: '500',
      // Oldest first, so that what is uploaded meanwhile comes last.
      direction: 'asc',
      tags: 'true',
      context: 'true',
      metadata: 'true',
      moderations: 'true',
      ...(next_cursor && { next_cursor }),
    });
    const headers = { Authorization: `Basic ${btoa(`${apiKey}:${apiSecret}`)}` };
    const request = { signal, headers, seconds: 60, maxBytes: maxJsonBytes };
    const page = await fetchRemote(
      services,
      `${api}/resources/${listings[index]}?${query}`,
      request,
      async (response) => {
        await requireAccepted(response);
        return readJson(resourceList, response);
      },
    );
    if (!page) throw new SourceError("The answer is not a list of Cloudinary's assets");
    const files = page.resources
      .filter((asset) => !asset.placeholder)
      .map((asset) => toCloudinaryFile(cloudName, asset));
    if (page.next_cursor) return { files, cursor: JSON.stringify([index, page.next_cursor]) };
    return { files, cursor: index + 1 < listings.length ? JSON.stringify([index + 1]) : null };
  }

  /** The Upload API's signed download gives any original, and has no hourly limit. */
  function downloadUrlOf({ asset: { public_id, resource_type, type, format } }: CloudinaryFile): string {
    // The signature takes them in alphabetical order.
    const fields = { ...(format && { format }), public_id, timestamp: String(Math.floor(clock.now() / second)), type };
    const signed = Object.entries(fields).map(([name, value]) => `${name}=${value.replaceAll('&', '%26')}`);
    const signature = hash('sha1', signed.join('&') + apiSecret);
    return `${api}/${resource_type}/download?${new URLSearchParams({ ...fields, signature, api_key: apiKey })}`;
  }

  function download<Result>(file: CloudinaryFile, way: 'cdn' | 'api', { signal, read }: FetchOptions<Result>) {
    const { key, size, md5 } = file;
    const Mismatch = way === 'cdn' ? NotOriginalError : SourceError;
    const verify = (blob: StoredBlob) => {
      if (blob.size !== (size ?? blob.size) || blob.md5 !== (md5 ?? blob.md5))
        throw new Mismatch('The bytes that arrived are not those that Cloudinary listed');
    };
    const request = { ...downloadLimits, signal, redirects: maxRedirects };
    return fetchRemote(services, way === 'cdn' ? file.url : downloadUrlOf(file), request, async (response, renew) => {
      const length = sizeOf(response) ?? size;
      const isOther = response.status === 200 ? length !== size : [400, 401, 403, 404].includes(response.status);
      if (way === 'cdn' && isOther) throw new NotOriginalError('The CDN does not give the original');
      await requireAccepted(response);
      return read({ key, size: sizeOf(response) ?? undefined, bytes: response.body(), verify }, renew);
    });
  }

  return {
    filesAtOnce: 8,
    keepsKeys: false,
    hasNoAliases: true,
    isOneServer: true,
    list,
    // The API's download costs twice the bandwidth, but an account may optimise its plain links, or block its PDFs.
    fetch(file, fetching) {
      if (file.details?.isPrivate) return download(file, 'api', fetching);
      return download(file, 'cdn', fetching).catch((error) => {
        if (!(error instanceof NotOriginalError)) throw error;
        return download(file, 'api', fetching);
      });
    },
  };
}
