import { z } from 'zod';
import { planIds } from '../../contract/plans.js';
import { backupFields, isS3Url, s3UrlRule } from './backup-fields.js';
import { addressRange, dnsServer, hostAndPort } from './network-fields.js';
import { s3Fields } from './s3-fields.js';

const port = (fallback: number) =>
  z
    .string()
    .regex(/^\d{1,5}$/, 'must be a port number')
    .transform(Number)
    .refine((value) => value >= 1 && value <= 65_535, 'must be between 1 and 65535')
    .default(fallback);

const origin = z
  .string()
  .refine((text) => {
    const url = URL.parse(text);
    return url !== null && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`;
  }, 'must be an http or https address without a path, such as https://files.example.com')
  .transform((text) => new URL(text).origin)
  .optional();

/** A comma-separated list. */
export const listOf = <Item extends z.ZodType<unknown, string>>(item: Item) =>
  z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item))
    .default([]);

const nodeRoles = ['api', 'delivery', 'worker'] as const;

export const variableFor = (field: string): string => `HOLDFAST_${field.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

/** Every setting. `dataDir` is read from `HOLDFAST_DATA_DIR`, and so on. */
export const fields = {
  dataDir: z.string().default('./data'),
  host: z.string().default('127.0.0.1'),
  port: port(8080),
  deliveryPort: port(8081),
  s3Port: port(8082),
  domain: z
    .string()
    .toLowerCase()
    .regex(/^[a-z0-9-]+(\.[a-z0-9-]+)+$/, 'must be a bare host name, such as files.example.com')
    .optional(),
  baseUrl: origin,
  portalUrl: origin,
  deliveryUrl: origin,
  s3Url: origin,
  databaseUrl: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must begin with postgres://')
    .optional(),
  databaseTimeoutSeconds: z.coerce.number('must be a number of seconds').int().min(0).max(86_400).default(30),
  storageUrl: z.string().refine(isS3Url, `${s3UrlRule}, with credentials in AWS_* variables`).optional(),
  storageCacheBytes: z.coerce
    .number('must be a number of bytes')
    .int()
    .min(2 ** 24, 'must be at least 16777216')
    .default(2 ** 30),
  scrubDays: z.coerce.number('must be a number of days').int().min(0).max(3650).default(30),
  ...backupFields,
  roles: listOf(z.enum(nodeRoles, `must list some of ${nodeRoles.join(', ')}`)).transform((given) =>
    given.length > 0 ? given : nodeRoles,
  ),
  workers: z.coerce.number('must be a number from 0 to 64').int().min(0).max(64).optional(),
  secretKey: z.string().min(32, 'must have at least 32 characters; `openssl rand -hex 32` makes one').optional(),
  encryptionKey: listOf(z.string().regex(/^[0-9a-f]{64}$/i, 'must be 64 hex digits; `openssl rand -hex 32` makes one')),
  clamd: z
    .string()
    .regex(/\/|^[^/]+:\d{1,5}$/, "must be a socket's path or host:port")
    .optional(),
  scanMode: z.enum(['async', 'sync']).default('async'),
  scanMaxBytes: z.coerce
    .number('must be a number of bytes')
    .int()
    .min(1)
    .max(2 ** 31 - 3, 'must be under 2 GiB, the most that clamd scans')
    .default(100 * 2 ** 20),
  scanOversize: z.enum(['block', 'allow']).default('block'),
  smtpUrl: z
    .string()
    .refine((text) => /^smtps?:$/.test(URL.parse(text)?.protocol ?? ''), 'must be an smtp:// or smtps:// URL')
    .optional(),
  mailFrom: z.string().includes('@', 'must be an address, such as Holdfast <files@example.com>').optional(),
  trustedProxies: listOf(addressRange),
  countryHeader: z
    .string()
    .regex(/^[\w-]+$/, 'must be the name of a header')
    .default('CF-IPCountry'),
  allowHosts: listOf(hostAndPort),
  dnsServers: listOf(dnsServer),
  signup: z.enum(['invite', 'open']).default('invite'),
  variantCacheBytes: z.coerce
    .number()
    .int()
    .min(0)
    .default(10 * 2 ** 30),
  ...s3Fields,
  anonymousConversions: z.enum(['on', 'off']).default('on'),
  unsandboxedEngines: z.enum(['on', 'off']).default('off'),
  conversionTimeoutSeconds: z.coerce.number('must be a number of seconds').int().min(1).max(86_400).default(300),
  conversionMemoryMb: z.coerce.number('must be a number of MiB').int().min(256).default(4096),
  metricsToken: z.string().min(16, 'must have at least 16 characters').optional(),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  accessLog: z.enum(['on', 'off']).default('off'),
  auditDays: z.coerce.number('must be a number of days').int().min(1).optional(),
  defaultPlan: z.enum(planIds, `must be one of ${planIds.join(', ')}`).default('hobby'),
  plansFile: z.string().optional(),
};
