import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { second } from '../../server/platform/clock.js';
import { errorMessage } from '../../server/platform/errors.js';
import { MiB } from '../../server/platform/sizes.js';

const requestTimeout = 10 * second;
/** The most that S3 clients send in one request. */
const largestMiB = 5 * 1024;

/** A redirect is an answer to report, not to follow: it would hide a wrong address. */
export const fetchWithoutRedirects = (url: string, init: RequestInit = {}): Promise<Response> =>
  fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(requestTimeout), ...init });

/** `fetch` says only "fetch failed", and keeps the reason in the cause. */
export const reasonOf = (error: unknown): string => errorMessage((error as Error).cause ?? error);

/** Announces a body and sends none of it. */
function isRefused(url: string, sizeMiB: number): Promise<boolean> {
  const headers = { 'Content-Length': sizeMiB * MiB, Expect: '100-continue' };
  const send = url.startsWith('https:') ? httpsRequest : httpRequest;
  const request = send(url, { method: 'PUT', headers, agent: false, timeout: requestTimeout });
  return new Promise<boolean>((resolve, reject) => {
    request.on('response', ({ statusCode }) => resolve(statusCode === 413)).on('error', reject);
    request.on('continue', () => resolve(false)).on('timeout', () => resolve(false));
  }).finally(() => request.destroy());
}

/** The most whole MiB that the way to a URL lets a request announce, or undefined if there is no cap. */
export async function findBodyCap(url: string): Promise<number | undefined> {
  if (!(await isRefused(url, largestMiB))) return undefined;
  let allowed = 0;
  let refused = largestMiB;
  while (refused - allowed > 1) {
    const middle = Math.floor((allowed + refused) / 2);
    if (await isRefused(url, middle)) refused = middle;
    else allowed = middle;
  }
  return allowed;
}
