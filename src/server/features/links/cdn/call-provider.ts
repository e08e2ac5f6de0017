import { hour } from '../../../platform/clock.js';
import { OutboundError, type OutboundResponse } from '../../../platform/outbound/index.js';
import { parseRetryAfter } from '../../../platform/retry-after.js';
import type { Services } from '../../feature.js';
import { type Answer, providers } from './providers.js';
import type { ConnectionRow } from './tables.js';

export interface Failure {
  message: string;
  /** How long the provider asks to be left alone. */
  retryAfter: number;
}

const maxRetryAfter = hour;
const maxReasonLength = 200;

/** A gateway's error page, or a body that is cut short, says nothing. */
const readAnswer = (response: OutboundResponse): Promise<Answer> =>
  response
    .bytes()
    .then((bytes) => JSON.parse(String(bytes)) ?? {})
    .catch(() => ({}));

/** Asks the CDN to purge tags: ten seconds, no redirects. Resolves with undefined if it agreed. */
export async function callProvider(
  { outbound, secrets, clock }: Services,
  connection: ConnectionRow,
  tags: string[],
  signal?: AbortSignal,
): Promise<Failure | undefined> {
  const provider = providers[connection.provider];
  const token = secrets.decrypt(connection.sealed_token);
  const target = { url: connection.url ?? provider.apiUrl, zone: connection.zone ?? '' };
  const { url, headers, body } = provider.request({ ...target, token, tags, now: clock.now() });
  let response: OutboundResponse;
  try {
    const json = { 'Content-Type': 'application/json', Accept: 'application/json' };
    response = await outbound.request(url, { method: 'POST', headers: { ...json, ...headers }, body, signal });
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    return { message: error.message, retryAfter: 0 };
  }
  const answer = await readAnswer(response);
  const isOk = response.status >= 200 && response.status < 300;
  if (isOk && (provider.confirms?.(answer) ?? true)) return undefined;
  const reason = provider.reason?.(answer) ?? (isOk ? 'the answer does not confirm the purge' : undefined);
  const said = typeof reason === 'string' ? `: ${reason.replaceAll(token, '…').replace(/\p{C}/gu, ' ')}` : '';
  return {
    message: `HTTP ${response.status}${[...said].slice(0, maxReasonLength).join('')}`,
    retryAfter: Math.min(parseRetryAfter(response.headers['retry-after']) ?? 0, maxRetryAfter),
  };
}
