import aws4 from 'aws4';
import { XMLParser } from 'fast-xml-parser';
import type { ImportSource } from '../../../../../contract/imports.js';
import type { OutboundResponse } from '../../../../platform/outbound/index.js';
import { MiB } from '../../../../platform/sizes.js';
import type { Services } from '../../../feature.js';
import { encodePath } from '../../../s3/index.js';
import {
  BusyError,
  fetchRemote,
  pauseAskedBy,
  type RemoteRequest,
  requireSuccess,
  SourceError,
  statusProblem,
} from '../../fetching/index.js';
import { withoutSecrets } from './source.js';

export type S3Settings = Extract<ImportSource, { type: 's3' }>;

const maxXmlBytes = 8 * MiB;

export const isAmazon = (url: string): boolean => /\.amazonaws\.com(\.cn)?$/.test(new URL(url).hostname);

/** Without a slash at its end. Amazon wants the bucket in the host name, where its certificate allows that. */
export function bucketUrlOf({ endpoint, region, bucket }: S3Settings): string {
  const url = new URL(endpoint ?? `https://s3.${region}.amazonaws.com`);
  const base = url.href.replace(/\/+$/, '');
  if (!isAmazon(base)) return `${base}/${encodePath(bucket)}`;
  if (url.hostname.startsWith(`${bucket}.s3`)) return base;
  return /^[a-z\d-]+$/.test(bucket) ? base.replace('//', `//${bucket}.`) : `${base}/${encodePath(bucket)}`;
}

const advice: Record<string, string> = {
  InvalidAccessKeyId: 'The source does not know the access key',
  SignatureDoesNotMatch: 'The source refused the signature. Check the secret key and the region',
  AccessDenied:
    'The source denied access. The key must be allowed to list the bucket, and to read its objects and tags',
  NoSuchBucket: 'The source has no bucket of that name',
  NoSuchKey: 'The object is no longer at the source',
  ExpiredToken: 'The session token has expired',
  RequestTimeTooSkewed: "This server's clock and the source's are too far apart",
  InvalidObjectState: 'The object is archived. Restore it at the source first',
};

// biome-ignore lint/suspicious/noExplicitAny: each reader checks the fields that it uses
async function readXml(response: OutboundResponse): Promise<Record<string, any>> {
  const text = String(await response.bytes(maxXmlBytes));
  // With no entities of its own, a document cannot grow as it is read.
  if (/<!doctype/i.test(text)) return {};
  const parser = new XMLParser({
    parseTagValue: false,
    trimValues: false,
    removeNSPrefix: true,
    htmlEntities: true,
    isArray: (name) => name === 'Contents' || name === 'Tag',
  });
  try {
    return parser.parse(text);
  } catch {
    return {};
  }
}

interface S3Request extends Omit<RemoteRequest, 'redirects'> {
  key?: string;
  query?: Record<string, string>;
}

/** Signs requests for one bucket. They go through the outbound client, so the address rules hold. */
export class S3Client {
  readonly url: string;

  constructor(
    private readonly services: Services,
    private readonly settings: S3Settings,
  ) {
    this.url = bucketUrlOf(settings);
  }

  /** Calls `read` only for a success. */
  send<Result>(
    { key, query = {}, method = 'GET', headers = {}, ...request }: S3Request,
    read: (response: OutboundResponse, renew: () => void) => Promise<Result> | Result,
  ): Promise<Result> {
    const { origin, host, pathname } = new URL(key === undefined ? this.url : `${this.url}/${encodePath(key)}`);
    const search = Object.entries(query).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
    const date = new Date(this.services.clock.now()).toISOString().replace(/[-:]|\.\d+/g, '');
    const signed = aws4.sign(
      {
        service: 's3',
        region: this.settings.region,
        method,
        host,
        path: search.length > 0 ? `${pathname}?${search.join('&')}` : pathname,
        headers: { ...headers, 'X-Amz-Date': date },
      },
      this.settings,
    );
    // Otherwise R2 unpacks an object that is stored compressed. Proxies change this header, so it is not signed.
    const sent = { ...(signed.headers as Record<string, string>), 'Accept-Encoding': 'gzip' };
    return fetchRemote(
      this.services,
      origin + signed.path,
      { ...request, method, headers: sent },
      async (response, renew) => {
        if (response.status >= 300) await this.#refuse(response);
        return read(response, renew);
      },
    );
  }

  /** The content of the answer's root element. */
  readDocument(root: string, request: S3Request) {
    return this.send({ ...request, seconds: 60, maxBytes: maxXmlBytes }, async (response) => {
      const document = (await readXml(response))[root];
      if (document === undefined)
        throw new SourceError("The answer is not that of an S3 server. Check the endpoint: it may be the console's");
      return document;
    });
  }

  async #refuse(response: OutboundResponse): Promise<void> {
    const { region, accessKeyId, secretAccessKey, sessionToken } = this.settings;
    const { Code, Message, Region } = (await readXml(response)).Error ?? {};
    const home = Region ?? response.headers['x-amz-bucket-region'];
    const isMisplaced = /^(PermanentRedirect|TemporaryRedirect|AuthorizationHeaderMalformed)$/.test(Code);
    if (isMisplaced && typeof home === 'string' && home !== region)
      throw new SourceError(`The bucket is in the region ${home}, not in ${region}`);
    const said =
      typeof Message === 'string' ? `: ${withoutSecrets(Message, [accessKeyId, secretAccessKey, sessionToken])}` : '';
    const problem = Object.hasOwn(advice, Code)
      ? (advice[Code] as string)
      : statusProblem(response.status, 'The source') + said;
    // S3 says "slow down" with 503.
    if (response.status === 503) throw new BusyError(problem, pauseAskedBy(response));
    requireSuccess(response, problem);
  }
}
