import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Operation } from '../../contract/operation.js';
import { fail } from './errors.js';
import { readBody } from './request-body.js';

interface Protection {
  /** Of a parameter or a field, in lower case and without `_` or `-`. */
  names: RegExp;
  /** Whether a caller could expect the route to give it. */
  concerns(operation: Operation, value: unknown): boolean;
  advice: string;
}

const protections: Protection[] = [
  {
    names: /^(password|passcode)$/,
    concerns: () => true,
    advice: 'For a link with a password, create a share: POST /api/shares',
  },
  {
    names: /^(maxdownloads|downloadlimit|maxuses|onetime|singleuse)$/,
    concerns: () => true,
    advice: 'For a link with a download limit, create a share: POST /api/shares',
  },
  {
    names: /^(ttl|expiry|expires(at|in|indays)?)$/,
    concerns: ({ status }) => status === 201,
    advice: 'A signed link takes ttl in the query, and a share takes expiresAt in the body',
  },
  {
    names: /^(visibility|private|isprivate)$/,
    // A new bucket is private anyway.
    concerns: ({ method, path }, value) =>
      method === 'POST' && path !== '/api/assets/' && value !== 'public' && value !== 'inherit',
    advice: 'Give visibility for each file of an upload batch, or set it with PATCH /api/assets/object/{asset_id}',
  },
];

const unset = [undefined, null, false, '', 'false', '0', 0];
const unexpectedBodyLimit = 64 * 1024;

/** One part of a request, as it was sent and as its schema kept it. */
export interface Input {
  place: 'query' | 'body';
  sent: unknown;
  kept: unknown;
}

const entriesOf = (value: unknown): [string, unknown][] =>
  typeof value === 'object' && value !== null ? Object.entries(value) : [];

/** Unknown options are dropped in silence. Not these: the caller would take something open to be closed. */
export function refuseIgnoredProtections(operation: Operation, inputs: Input[]): void {
  const protectionOf = (name: string) =>
    protections.find(({ names }) => names.test(name.toLowerCase().replace(/[_-]/g, '')));
  const given = inputs.flatMap(({ place, sent, kept }) =>
    entriesOf(sent)
      .filter(([, value]) => !unset.includes(value as never))
      .map(([name, value]) => ({
        place,
        name,
        value,
        protection: protectionOf(name),
        isKept: Object.hasOwn(kept ?? {}, name),
      })),
  );
  for (const { place, name, value, protection } of given) {
    if (!protection?.concerns(operation, value)) continue;
    if (given.some((other) => other.protection === protection && other.isKept)) continue;
    fail(400, {
      code: 'unsupported_option',
      message: `This route does not take ${name} in the ${place}. ${protection.advice}`,
    });
  }
}

/** The fields of a small JSON or form body that was sent to a route which takes none. */
export async function unexpectedBody(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const length = Number(request.headers['content-length']);
  if (!(length > 0 && length <= unexpectedBodyLimit)) return undefined;
  const text = String(await readBody(request, response, unexpectedBodyLimit));
  try {
    return JSON.parse(text);
  } catch {
    return Object.fromEntries(new URLSearchParams(text));
  }
}
