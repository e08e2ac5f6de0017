import { domainToASCII } from 'node:url';
import { fail } from '../../../http/errors.js';
import type { Settings } from '../../../settings/index.js';

/** The last label must begin with a letter, which rules out every spelling of an IP address. */
export const hostnamePattern =
  /^(?=.{1,253}$)(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z](?:[a-z0-9-]{0,61}[a-z0-9])$/;

/** Makes a test for the install's own host names and those under them. */
export function ownHostMatcher({ baseUrl, portalUrl, deliveryUrl, s3Url }: Settings): (hostname: string) => boolean {
  const own = [baseUrl, portalUrl, deliveryUrl, s3Url].map((url) => `.${new URL(url).hostname}`);
  return (hostname) => own.some((suffix) => `.${hostname}`.endsWith(suffix));
}

const refuse = (message: string) => fail(422, { code: 'invalid_delivery_domain', message });

/** In lower case and ASCII, as browsers send it. */
export function parseHostname(text: string): string {
  const typed = text.trim().replace(/\.$/, '');
  const hostname = /[\s/\\?#:@%]/.test(typed) ? '' : domainToASCII(typed);
  if (!hostnamePattern.test(hostname))
    refuse('Give a bare host name, such as files.example.com: not a URL or an IP address');
  return hostname;
}

export function parseNewHostname(settings: Settings, text: string): string {
  const hostname = parseHostname(text);
  if (ownHostMatcher(settings)(hostname)) refuse(`${hostname} is under this server's own domain`);
  return hostname;
}
