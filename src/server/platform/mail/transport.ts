import { isIP } from 'node:net';
import type { Transporter } from 'nodemailer';
import { second } from '../clock.js';

/** Many servers refuse a greeting that is no public name, as a container's is not. An address goes in brackets. */
function greetingFor(baseUrl: string): string {
  const { hostname } = new URL(baseUrl);
  return isIP(hostname) ? `[${hostname}]` : hostname.replace(/^\[/, '[IPv6:');
}

/** Options in the URL's query, such as `requireTLS` and `name`, win over those given here. */
export async function openTransport(smtpUrl: string, baseUrl: string, timeout = 30 * second): Promise<Transporter> {
  const { createTransport } = await import('nodemailer');
  const url = new URL(smtpUrl);
  if (!url.searchParams.has('name')) url.searchParams.set('name', greetingFor(baseUrl));
  return createTransport({
    url: url.href,
    connectionTimeout: timeout / 2,
    greetingTimeout: timeout,
    socketTimeout: timeout,
  });
}
