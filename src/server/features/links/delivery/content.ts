import type { BucketSettings } from '../../../../contract/buckets.js';
import type { Representation } from '../../../http/send-bytes.js';
import type { Services } from '../../feature.js';
import { blobOf, type Rendition, sanitizedPdfOf } from '../renditions/index.js';
import { charsetFor } from './charsets.js';
import type { Source } from './find-source.js';
import { contentHeaders, mustDownload } from './headers.js';

export interface ContentOptions {
  /** Absent for the whole file. */
  picture: Rendition | undefined;
  download: boolean;
  /** Those of the bucket that apply. */
  settings: BucketSettings;
}

export interface DeliveryContent extends Representation {
  rendered: boolean;
  filename: string;
}

/** Where the bucket asks for a sanitised PDF, a failure to make one is a refusal, never the original. */
async function wholeFile(services: Services, source: Source, settings: BucketSettings): Promise<Rendition> {
  if (source.mime === 'application/pdf' && settings.pdf_sanitize_enabled) return sanitizedPdfOf(services, source);
  return { blob: blobOf(source), mime: source.mime, rendered: false };
}

export function withExtension({ filename, name }: Source, extension: string): string {
  return (filename ?? name).replace(/(\.[^.]*)?$/, `.${extension}`);
}

/** A revision's bytes or a picture made of them, with the headers that do not depend on the kind of link. */
export async function contentOf(
  services: Services,
  source: Source,
  { picture, download, settings }: ContentOptions,
): Promise<DeliveryContent> {
  const { blob, mime, rendered } = picture ?? (await wholeFile(services, source, settings));
  const filename = picture
    ? withExtension(source, mime.slice('image/'.length).replace('jpeg', 'jpg'))
    : (source.filename ?? source.name);
  const headers = contentHeaders({
    mime,
    filename,
    sha256: blob.sha256,
    download: download || mustDownload(mime, settings),
    charset: await charsetFor(services, blob, mime),
    isVariant: picture !== undefined,
  });
  headers.push('Access-Control-Allow-Origin', '*');
  return { blob, rendered, filename, etag: `"${blob.sha256}"`, modifiedAt: undefined, headers };
}
