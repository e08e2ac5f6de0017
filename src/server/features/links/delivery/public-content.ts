import type { Services } from '../../feature.js';
import type { DeliveryContent } from './content.js';
import { findSource } from './find-source.js';
import { parseDeliveryQuery } from './parse-query.js';
import { representLink } from './represent-link.js';

export interface PublicContent extends Pick<DeliveryContent, 'blob' | 'etag' | 'rendered'> {
  mime: string;
  /** The headers by which a CDN's copy is purged, as names and values in turn. */
  cacheTags: string[];
}

/**
 * The bytes that a plain link gives the public, for those who serve a file in another way and have checked access
 * themselves. Undefined if the revision is no longer the current one.
 */
export async function publicContentOf(
  services: Services,
  fileId: string,
  revisionId: string,
  client: string,
): Promise<PublicContent | undefined> {
  const found = await findSource(services.db.read, fileId, undefined);
  if (found?.revision_id !== revisionId) return undefined;
  const content = await representLink(services, found, parseDeliveryQuery(''), {
    client,
    accepted: [],
    holdsToken: false,
  });
  const { blob, etag, rendered, headers } = content as DeliveryContent;
  const named = (pattern: RegExp) =>
    headers.flatMap((name, index) =>
      index % 2 === 0 && pattern.test(name) ? [name, headers[index + 1] as string] : [],
    );
  return {
    blob,
    etag,
    rendered,
    mime: named(/^Content-Type$/)[1] as string,
    cacheTags: named(/^Surrogate-Key$|-Tag$/),
  };
}
