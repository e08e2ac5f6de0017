import { resolve } from 'node:path';
import { z } from 'zod';
import { StartupError } from '../platform/errors.js';
import { readEnvFile } from './env-file.js';
import { fields, variableFor } from './fields.js';

export { isBucketName } from './s3-fields.js';
export { unknownSettings } from './unknown.js';

export type Environment = Record<string, string | undefined>;

const schema = z.object(fields);
type Given = z.output<typeof schema>;
type Urls = Record<'baseUrl' | 'portalUrl' | 'deliveryUrl' | 's3Url', string>;
export type Settings = Readonly<Omit<Given, keyof Urls> & Urls>;

/** Fills the process's environment from the working folder's `.env` file, where libraries find `AWS_*` too. */
export function readEnvironment(): Environment {
  for (const [name, value] of Object.entries(readEnvFile(resolve('.env')))) process.env[name] ??= value;
  return process.env;
}

/** An empty variable counts as unset. So does a port of `tcp://…`, which Kubernetes sets for a Service named `holdfast`. */
function givenValue(name: string, environment: Environment): string | undefined {
  const text = environment[name]?.trim() ?? '';
  return text === '' || (name.endsWith('_PORT') && text.startsWith('tcp://')) ? undefined : text;
}

/** Checks every setting and names all the wrong ones in one message. */
export function loadSettings(environment: Environment): Settings {
  const parsed = schema.safeParse(
    Object.fromEntries(Object.keys(fields).map((field) => [field, givenValue(variableFor(field), environment)])),
  );
  if (!parsed.success) {
    throw invalid(parsed.error.issues.map((issue) => `${variableFor(String(issue.path[0]))}: ${issue.message}`));
  }
  const settings = { ...parsed.data, ...resolveUrls(parsed.data), dataDir: resolve(parsed.data.dataDir) };
  const conflicts = findConflicts(settings);
  if (conflicts.length > 0) throw invalid(conflicts);
  return settings;
}

const invalid = (problems: string[]) => new StartupError(`Invalid settings. ${problems.join('; ')}`);

function resolveUrls(given: Given): Urls {
  const urlFor = (subdomain: string, port: number) =>
    given.domain ? `https://${subdomain}${given.domain}` : `http://localhost:${port}`;
  const baseUrl = given.baseUrl ?? urlFor('', given.port);
  return {
    baseUrl,
    portalUrl: given.portalUrl ?? baseUrl,
    deliveryUrl: given.deliveryUrl ?? urlFor('cdn.', given.deliveryPort),
    s3Url: given.s3Url ?? urlFor('s3.', given.s3Port),
  };
}

const isLocal = (url: string): boolean => /^(.+\.)?localhost$|^127\.|^\[::1\]$/.test(new URL(url).hostname);

function findConflicts(settings: Settings): string[] {
  const { baseUrl, portalUrl, deliveryUrl, s3Url } = settings;
  const rules: [broken: boolean, problem: string][] = [
    [
      !isLocal(baseUrl) && isLocal(deliveryUrl),
      'HOLDFAST_DELIVERY_URL: must be public when HOLDFAST_BASE_URL is, or nobody else can open a link',
    ],
    [
      deliveryUrl === baseUrl || deliveryUrl === portalUrl,
      'HOLDFAST_DELIVERY_URL: must be an origin of its own, so that uploaded pages cannot act as the dashboard',
    ],
    [
      (settings.s3AccessKey === undefined) !== (settings.s3SecretKey === undefined),
      'HOLDFAST_S3_ACCESS_KEY and HOLDFAST_S3_SECRET_KEY: must be set together',
    ],
    [[baseUrl, portalUrl, deliveryUrl].includes(s3Url), 'HOLDFAST_S3_URL: must be an origin of its own'],
    [
      new Set([settings.port, settings.deliveryPort, settings.s3Port]).size < 3,
      'HOLDFAST_PORT, HOLDFAST_DELIVERY_PORT and HOLDFAST_S3_PORT: must differ',
    ],
    [
      settings.databaseUrl !== undefined && settings.secretKey === undefined,
      'HOLDFAST_SECRET_KEY: is required with PostgreSQL; `openssl rand -hex 32` makes one',
    ],
    [
      (settings.backupAccessKeyId === undefined) !== (settings.backupSecretAccessKey === undefined),
      'HOLDFAST_BACKUP_ACCESS_KEY_ID and HOLDFAST_BACKUP_SECRET_ACCESS_KEY: set both or neither',
    ],
    [
      settings.databaseUrl === undefined && new Set(settings.roles).size < 3,
      'HOLDFAST_ROLES: a node on SQLite is the only one, so it needs every role',
    ],
  ];
  return rules.filter(([broken]) => broken).map(([, problem]) => problem);
}
