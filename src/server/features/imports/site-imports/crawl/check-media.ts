import { OutboundError, type OutboundResponse } from '../../../../platform/outbound/index.js';
import type { Services } from '../../../feature.js';
import { isWebPage } from '../addresses.js';
import { contentTypeOf, fetchFromSite, sizeOf, statusProblem } from '../fetch-from-site.js';
import type { SiteMediaRow } from '../tables.js';
import { reasonOf } from '../time-limit.js';

export type MediaInfo = Pick<SiteMediaRow, 'content_type' | 'byte_size' | 'status_code' | 'error'>;

export const emptyMediaInfo: MediaInfo = { content_type: null, byte_size: null, status_code: null, error: null };

/** Many sites answer 200 with a page where a file is missing. */
export const problemWithFile = (response: OutboundResponse): string | null =>
  statusProblem(response.status) ??
  (isWebPage(contentTypeOf(response)) ? 'The site answered with a web page, not a file' : null);

function factsOf(response: OutboundResponse): MediaInfo {
  const error = problemWithFile(response);
  const file = error === null && { content_type: contentTypeOf(response), byte_size: sizeOf(response) };
  return { ...emptyMediaInfo, ...file, status_code: response.status, error };
}

/** Reads headers only. Sites refuse HEAD in many ways, hanging up among them, so GET has the last word. */
export async function checkMedia(services: Services, url: string, signal: AbortSignal): Promise<MediaInfo> {
  const ask = (method: string) => fetchFromSite(services, url, { method, signal }, factsOf);
  try {
    const head = await ask('HEAD').catch((error) => {
      if (!(error instanceof OutboundError && error.kind === 'unreachable')) throw error;
    });
    return head?.error === null && head.byte_size ? head : await ask('GET');
  } catch (error) {
    return { ...emptyMediaInfo, error: reasonOf(error) };
  }
}
