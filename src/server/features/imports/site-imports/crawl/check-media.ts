import { OutboundError, type OutboundResponse } from '../../../../platform/outbound/index.js';
import { contentTypeOf, problemWithFile, reasonOf, sizeOf, type Visitor } from '../../fetching/index.js';
import type { SiteMediaRow } from '../tables.js';

export type MediaInfo = Pick<SiteMediaRow, 'content_type' | 'byte_size' | 'status_code' | 'error'>;

export const emptyMediaInfo: MediaInfo = { content_type: null, byte_size: null, status_code: null, error: null };

function factsOf(response: OutboundResponse): MediaInfo {
  const error = problemWithFile(response);
  const file = error === null && { content_type: contentTypeOf(response), byte_size: sizeOf(response) };
  return { ...emptyMediaInfo, ...file, status_code: response.status, error };
}

/** Reads headers only. Sites refuse HEAD in many ways, hanging up among them, so GET has the last word. */
export async function checkMedia(
  visitor: Visitor,
  url: string,
  request: { signal: AbortSignal; referrer: string },
): Promise<MediaInfo> {
  const ask = (method: string) => visitor.fetch(url, { ...request, method }, factsOf);
  try {
    const head = await ask('HEAD').catch((error) => {
      if (!(error instanceof OutboundError && error.kind === 'unreachable')) throw error;
    });
    return head?.error === null && head.byte_size ? head : await ask('GET');
  } catch (error) {
    return { ...emptyMediaInfo, error: reasonOf(error) };
  }
}
