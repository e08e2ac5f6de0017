import { createHmac } from 'node:crypto';
import { second } from '../clock.js';

/** Signs a call to somebody's URL, in the way that the SDK's `verifyWebhook` checks. */
export function signatureHeaders(secret: string, eventId: string, body: string, now: number): Record<string, string> {
  const timestamp = Math.floor(now / second);
  const signature = createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex');
  return {
    'X-Service-Id': eventId,
    'X-Service-Timestamp': String(timestamp),
    'X-Service-Signature': `v1=${signature}`,
  };
}
