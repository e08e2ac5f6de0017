import ipaddr from 'ipaddr.js';

/** Why a request did not get an answer. Its message is fit to show to whoever gave the URL. */
export class OutboundError extends Error {
  constructor(
    readonly kind: 'refused' | 'unreachable' | 'timeout' | 'too_large',
    message: string,
    cause?: unknown,
  ) {
    super(message, { cause });
  }
}

export interface UrlRules {
  /** Exact `host:port` entries that may be private, on any port, and plain HTTP. */
  allowHosts: readonly string[];
  /** Also take public `http:` addresses. */
  plainHttp?: boolean | undefined;
}

const globalIpv6 = ipaddr.IPv6.parseCIDR('2000::/3');
const localName = /^[^.]*$|\.(localhost|local|internal|home\.arpa)$/;

/** False for loopback, private, link-local and reserved ranges, and for IPv6 forms that wrap an IPv4 address. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  return address.range() === 'unicast' && (address instanceof ipaddr.IPv4 || address.match(globalIpv6));
}

export const bareHostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export const isAllowed = (url: URL, allowHosts: readonly string[]): boolean =>
  allowHosts.includes(`${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`);

/** What is wrong with a URL as it is written; null if nothing. Its host name may still resolve to a private address. */
export function urlProblem(text: string, { allowHosts, plainHttp }: UrlRules): string | null {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) return 'The address must be a URL that begins with https://';
  if (url.username || url.password) return 'The address must not hold a user name or a password';
  if (isAllowed(url, allowHosts)) return null;
  const host = bareHostOf(url).replace(/\.+$/, '');
  if (ipaddr.isValid(host) ? !isPublicAddress(host) : localName.test(host)) return `${host} is not a public address`;
  if (url.protocol === 'http:' && !plainHttp) return 'The address must begin with https://';
  return url.port === '' ? null : `The address must use the standard port, not ${url.port}`;
}
