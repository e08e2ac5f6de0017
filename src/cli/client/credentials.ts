import { mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { CliError } from './exit-codes.js';

export interface Credentials {
  baseUrl: string;
  apiKey: string;
}

export const credentialsFile = (): string =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'holdfast', 'credentials.json');

export function parseBaseUrl(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new CliError('usage', `The server must be a URL such as https://files.example.com, not "${text}".`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export function parseApiKey(text: string): string {
  // Anything else cannot go into a header, and the error for that would print the key.
  if (!/^[\x21-\x7e]+$/.test(text.trim())) throw new CliError('denied', 'That is not an API key.');
  return text.trim();
}

/** The server that the environment names, if any. */
export const serverFromEnvironment = (): string | undefined =>
  process.env.HOLDFAST_BASE_URL ? parseBaseUrl(process.env.HOLDFAST_BASE_URL) : undefined;

export const localServer = (): string => `http://localhost:${process.env.HOLDFAST_PORT || 8080}`;

async function readSaved(): Promise<Credentials | undefined> {
  const file = credentialsFile();
  const found = await stat(file).catch(() => undefined);
  if (!found) return undefined;
  if (process.platform !== 'win32' && found.mode & 0o077) {
    throw new CliError('denied', `Other users can read ${file}. Run: chmod 600 "${file}"`);
  }
  try {
    const { baseUrl, apiKey } = JSON.parse((await readFile(file, 'utf8')).trim());
    return { baseUrl: parseBaseUrl(baseUrl), apiKey: parseApiKey(apiKey) };
  } catch {
    throw new CliError('denied', `${file} is damaged. Run \`holdfast login\` again.`);
  }
}

export async function loadCredentials(): Promise<Credentials> {
  const server = serverFromEnvironment();
  const key = process.env.HOLDFAST_API_KEY;
  if (server && key) return { baseUrl: server, apiKey: parseApiKey(key) };
  const saved = await readSaved();
  const baseUrl = server ?? saved?.baseUrl ?? localServer();
  if (key) return { baseUrl, apiKey: parseApiKey(key) };
  // A saved key goes to no server but its own.
  if (saved?.baseUrl === baseUrl) return saved;
  throw new CliError('denied', `No API key for ${baseUrl}. Run \`holdfast login\`, or set HOLDFAST_API_KEY.`);
}

export async function saveCredentials(credentials: Credentials): Promise<void> {
  const file = credentialsFile();
  const draft = `${file}.${process.pid}`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(draft, `${JSON.stringify(credentials, null, 2)}\n`, { mode: 0o600, flag: 'wx' });
  await rename(draft, file);
}
