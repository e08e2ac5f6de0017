import { type Command, InvalidArgumentError } from 'commander';
import {
  ApiError,
  type Client,
  ConversionError,
  createClient,
  createLinks,
  type Links,
  UploadError,
} from '../../sdk/index.js';
import { type Credentials, loadCredentials } from './credentials.js';
import { CliError, exitCodes, kindOf } from './exit-codes.js';
import { note, printable } from './output.js';

export interface Report {
  json: unknown;
  lines: string[];
  exitCode?: number;
}

export interface Connection {
  client: Client;
  links(): Promise<Links>;
}

export async function connect(credentials?: Credentials): Promise<Connection> {
  const client = createClient({
    ...(credentials ?? (await loadCredentials())),
    retry: {
      onRetry: (error, wait) => wait >= 5000 && note(`${error.message}. Trying again in ${Math.round(wait / 1000)} s.`),
    },
  });
  return { client, links: async () => createLinks((await client.request('GET /api/server')).deliveryUrl) };
}

/** Ctrl-C aborts a transfer, which frees the storage reserved for it. A second one ends the process at once. */
export function abortOnInterrupt(): AbortSignal {
  const controller = new AbortController();
  process.once('SIGINT', () => controller.abort(new CliError('interrupted', 'Interrupted.')));
  return controller.signal;
}

/** A command that talks to a server, with `--json`, examples and the shared exit codes. */
export function clientCommand(program: Command, usage: string, description: string, examples: string[]): Command {
  return program
    .command(usage)
    .description(description)
    .helpGroup('Working with files:')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  holdfast ${example}`).join('\n')}`)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : exitCodes.usage));
}

/** Prints what an action reports, or why it failed. */
export const withReport =
  <Args extends unknown[]>(action: (...args: Args) => Promise<Report>) =>
  async (...args: Args): Promise<void> => {
    const { json } = (args.at(-1) as Command).opts();
    // As in `holdfast ls | head`.
    process.stdout.on('error', (error) => process.exit(error.code === 'EPIPE' ? 0 : exitCodes.failure));
    try {
      const report = await action(...args);
      if (json) console.log(JSON.stringify(report.json));
      else if (report.lines.length > 0) console.log(report.lines.map(printable).join('\n'));
      process.exitCode = report.exitCode;
    } catch (error) {
      const kind = kindOf(error);
      if (json) console.error(JSON.stringify({ error: describeError(error as Error) }));
      else note(`holdfast: ${(error as Error).message}`);
      process.exitCode = exitCodes[kind];
    }
  };

export const describeError = (error: Error) => ({
  message: error.message,
  code:
    error instanceof ApiError || error instanceof UploadError || error instanceof ConversionError
      ? error.code
      : undefined,
  status: error instanceof ApiError ? error.status : undefined,
});

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

/** Seconds, within what a signed link can last. */
export function parseLifetime(text: string): number {
  return parseDuration(text, longestSignedDays);
}

export const longestSignedDays = 30;

/** Seconds. */
export function parseDuration(text: string, mostDays: number): number {
  const [, amount, unit = ''] = /^(\d+)([smhd])$/.exec(text) ?? [];
  const seconds = Number(amount) * ({ s: 1, m: 60, h: 3600, d: 86_400 }[unit] ?? 0);
  if (!(seconds >= 60 && seconds <= mostDays * 86_400))
    throw new InvalidArgumentError(`Give 1m to ${mostDays}d, such as 15m, 12h or 7d.`);
  return seconds;
}
