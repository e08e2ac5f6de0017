import type { WebhookEvent } from '../contract/webhook-events.js';
import { WebhookError } from './errors.js';

export interface WebhookDelivery {
  /** The endpoint's secret, with its `whsec_` prefix. */
  secret: string;
  /** Exactly as received: JSON that was parsed and written again does not verify. */
  body: string | Uint8Array | ArrayBuffer;
  headers: Headers | Record<string, string | string[] | undefined>;
  /** How far the signed time may be from now; 300 unless given. */
  toleranceSeconds?: number;
}

function headerOf({ headers }: WebhookDelivery, name: string): string {
  if (typeof headers.get === 'function') return headers.get(name) ?? '';
  return String(Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] ?? '');
}

/** Resolves with the event if the delivery is genuine and recent, and rejects with a `WebhookError` if not. */
export async function verifyWebhook(delivery: WebhookDelivery): Promise<WebhookEvent> {
  const { secret, body, toleranceSeconds = 300 } = delivery;
  if (!secret) throw new TypeError("verifyWebhook needs the endpoint's secret");
  if (typeof body !== 'string' && !(body instanceof ArrayBuffer) && !ArrayBuffer.isView(body)) {
    throw new TypeError('verifyWebhook needs the raw body, not parsed JSON');
  }
  const timestamp = headerOf(delivery, 'x-service-timestamp');
  const hex = /^v1=([\da-f]{64})$/.exec(headerOf(delivery, 'x-service-signature'))?.[1];
  if (!hex || !/^\d+$/.test(timestamp)) throw new WebhookError('The signature headers are missing or malformed');

  const hmac = { name: 'HMAC', hash: 'SHA-256' };
  const key = await crypto.subtle.importKey('raw', new TextEncoder().encode(secret), hmac, false, ['verify']);
  const signature = Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  const payload = new Blob([body as string]);
  const signed = await new Blob([`${timestamp}.`, payload]).arrayBuffer();
  // WebCrypto compares in constant time.
  if (!(await crypto.subtle.verify('HMAC', key, signature, signed)))
    throw new WebhookError('The signature does not match');
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= toleranceSeconds)) {
    throw new WebhookError(`The delivery was signed more than ${toleranceSeconds} seconds from now`);
  }
  return JSON.parse(await payload.text());
}
