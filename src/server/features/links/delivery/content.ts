import type { BucketSettings } from '../../../../contract/buckets.js';
import type { Representation } from '../../../http/send-bytes.js';
import type { Services } from '../../feature.js';
import { sanitizedPdfOf } from '../../library/files/index.js';
import { charsetFor } from './charsets.js';
import { blobOf, type Source } from './find-source.js';
import { contentHeaders, mustDownload } from './headers.js';
import type { VariantPlan } from './plan-variant.js';
import { type Variant, variantOf } from './variants.js';

export interface ContentOptions {
  /** Absent for the original. */
  plan: VariantPlan | undefined;
  download: boolean;
  /** Those of the bucket that apply. */
  settings: BucketSettings;
}

export interface DeliveryContent extends Representation {
  rendered: boolean;
}

/** Where the bucket asks for a sanitised PDF, a failure to make one is a refusal, never the original. */
async function wholeFile(services: Services, source: Source, settings: BucketSettings): Promise<Variant> {
  if (source.mime !== 'application/pdf' || !settings.pdf_sanitize_enabled)
    return { blob: blobOf(source), rendered: false };
  const { rendered, ...blob } = await sanitizedPdfOf(services, source.revision_id);
  return { blob, rendered };
}

/** A revision's bytes or a variant of them, with the headers that do not depend on the kind of link. */
export async function contentOf(
  services: Services,
  source: Source,
  { plan, download, settings }: ContentOptions,
): Promise<DeliveryContent> {
  const { blob, rendered } = plan
    ? await variantOf(services, source, plan)
    : await wholeFile(services, source, settings);
  const format = plan?.transform.format;
  const mime = format ? `image/${format}` : source.mime;
  const name = source.filename ?? source.name;
  const headers = contentHeaders({
    mime,
    filename: format ? name.replace(/(\.[^.]*)?$/, `.${format.replace('jpeg', 'jpg')}`) : name,
    sha256: blob.sha256,
    download: download || mustDownload(mime, settings),
    charset: await charsetFor(services, blob, mime),
    isVariant: plan !== undefined,
  });
  return { blob, rendered, etag: `"${blob.sha256}"`, headers: [...headers, 'Access-Control-Allow-Origin', '*'] };
}
