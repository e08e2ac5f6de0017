import { second } from '../../../platform/clock.js';
import type { OutboundOptions, OutboundResponse } from '../../../platform/outbound/index.js';
import type { Services } from '../../feature.js';
import { withTimeLimit } from './time-limit.js';

export interface RemoteRequest extends Omit<OutboundOptions, 'timeout' | 'signal'> {
  signal: AbortSignal;
  /** For the whole exchange, unless the reader renews it. */
  seconds?: number;
}

export type ReadAnswer<Result> = (response: OutboundResponse, renew: () => void) => Promise<Result> | Result;

/** Every request of a scan or an import. The outbound client checks the address, and each redirect again. */
export function fetchRemote<Result>(
  { outbound, clock }: Services,
  url: string,
  { signal: outer, seconds = 15, ...options }: RemoteRequest,
  read: ReadAnswer<Result>,
): Promise<Result> {
  const limit = { milliseconds: seconds * second, problem: `No complete answer in ${seconds} seconds` };
  return withTimeLimit(clock, limit, outer, async (signal, renew) => {
    const response = await outbound.request(url, { timeout: Number.POSITIVE_INFINITY, ...options, signal });
    try {
      return await read(response, renew);
    } finally {
      response.discard();
    }
  });
}
