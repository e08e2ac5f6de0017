import type { DestinationType } from '../../../../contract/webhooks.js';
import { fail } from '../../../http/errors.js';
import { OutboundError } from '../../../platform/outbound/index.js';
import type { Services } from '../../feature.js';

export type ChatType = Exclude<DestinationType, 'generic'>;

const chats: Record<ChatType, { name: string; host: RegExp; path: RegExp }> = {
  discord: { name: 'Discord', host: /^((ptb|canary)\.)?discord(app)?\.com$/, path: /^\/api(\/v\d+)?\/webhooks\/./ },
  slack: { name: 'Slack', host: /^hooks\.slack\.com$/, path: /^\/services\/./ },
  teams: { name: 'Teams workflow', host: /\.(environment\.api\.powerplatform|logic\.azure)\.com$/, path: /^\/./ },
};

/** Which chat app a URL belongs to, if any. */
export function destinationOf(text: string): DestinationType {
  const { hostname, pathname } = new URL(text);
  const match = Object.entries(chats).find(([, { host, path }]) => host.test(hostname) && path.test(pathname));
  return (match?.[0] as ChatType | undefined) ?? 'generic';
}

export const maskUrl = (url: string, type: string): string => `${type}://${new URL(url).hostname}/********`;

/** A name that does not resolve yet passes: the address is checked again at every send. */
export async function requireWebhookUrl(
  { outbound, settings }: Services,
  url: string,
  type?: DestinationType,
): Promise<void> {
  const refuse = (message: string) => fail(422, { code: 'invalid_webhook_url', message });
  const problem = outbound.problemWith(url);
  if (problem) refuse(problem);
  const found = destinationOf(url);
  if (type && type !== 'generic' && type !== found) {
    // Self-hosted chat servers speak these formats too, on hosts that the operator has allowed.
    const { hostname, port, protocol } = new URL(url);
    const isAllowed = settings.allowHosts.includes(`${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`);
    if (!isAllowed) refuse(`This is not a ${chats[type].name} webhook URL`);
  }
  if (found !== 'generic') return;
  await outbound.addressesOf(url).catch((error) => {
    if (error instanceof OutboundError && error.kind === 'refused') refuse(error.message);
  });
}
