import { rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { Command } from 'commander';
import { ApiError } from '../../sdk/index.js';
import { clientCommand, connect, withReport } from './command.js';
import {
  credentialsFile,
  localServer,
  parseApiKey,
  parseBaseUrl,
  saveCredentials,
  serverFromEnvironment,
} from './credentials.js';
import { CliError } from './exit-codes.js';

/** One line of standard input, unseen on a terminal. An argument would stay in the shell's history. */
async function askForKey(baseUrl: string): Promise<string> {
  const terminal = process.stdin.isTTY;
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal });
  if (terminal) process.stderr.write(`API key for ${baseUrl}: `);
  try {
    for await (const line of lines) return line;
    throw new CliError('usage', 'No key was given. Type it at the prompt, or pipe it in.');
  } finally {
    lines.close();
    if (terminal) process.stderr.write('\n');
  }
}

export function login(program: Command): void {
  clientCommand(program, 'login [server]', 'check an API key and save it for the other commands', [
    'login https://files.example.com',
    'login https://files.example.com < key.txt',
  ]).action(
    withReport(async (server: string | undefined) => {
      const baseUrl = server ? parseBaseUrl(server) : (serverFromEnvironment() ?? localServer());
      const credentials = { baseUrl, apiKey: parseApiKey(await askForKey(baseUrl)) };
      const { client } = await connect(credentials);
      await client.buckets.list({ limit: 1 }).catch((error) => {
        // A key that may only write is a good key.
        if (!(error instanceof ApiError && error.code === 'insufficient_scope')) throw error;
      });
      await saveCredentials(credentials);
      const file = credentialsFile();
      return { json: { baseUrl, file }, lines: [`Logged in to ${baseUrl}. The key is saved in ${file}.`] };
    }),
  );
}

export function logout(program: Command): void {
  clientCommand(program, 'logout', 'forget the saved API key, which stays valid', ['logout']).action(
    withReport(async () => {
      await rm(credentialsFile(), { force: true });
      return { json: { loggedOut: true }, lines: ['The saved key is forgotten.'] };
    }),
  );
}
