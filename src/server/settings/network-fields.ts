import { isIP } from 'node:net';
import { z } from 'zod';

/** An address or a CIDR range, as a range. */
export const addressRange = z
  .string()
  .refine((text) => {
    const [, address = '', bits = '0'] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
    return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
  }, 'must be addresses or ranges, such as 127.0.0.1,10.0.0.0/8')
  .transform((text) => (text.includes('/') ? text : `${text}/${isIP(text) === 4 ? 32 : 128}`));

export const hostAndPort = z
  .string()
  .toLowerCase()
  .regex(/^([a-z0-9._-]+|\[[0-9a-f:]+\]):\d{1,5}$/, 'must be host:port entries, such as wiki.internal:8443');

export const dnsServer = z
  .string()
  .refine(
    (text) => isIP(text.replace(/^\[(.*)\]:[1-9]\d{0,4}$|^([\d.]+):[1-9]\d{0,4}$/, '$1$2')) !== 0,
    'must be IP addresses, with or without a port',
  );
