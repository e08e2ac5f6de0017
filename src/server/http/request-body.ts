import type { IncomingMessage, ServerResponse } from 'node:http';
import { ApiError, validationError } from './errors.js';

const lingerMilliseconds = 5000;

/**
 * The request's bytes. A client that sent `Expect: 100-continue` is told to go on only when they are
 * first read, and a reader that gives up leaves the connection open for the error answer.
 */
export async function* bodyOf(request: IncomingMessage, response: ServerResponse): AsyncIterable<Buffer> {
  if (request.headers.expect?.toLowerCase() === '100-continue') response.writeContinue();
  yield* request.iterator({ destroyOnReturn: false });
}

/** Lets a refused client finish sending, briefly: closing at once would make it miss the answer. */
export function discardBody(request: IncomingMessage): void {
  if (request.complete || request.destroyed) return;
  const timer = setTimeout(() => request.complete || request.destroy(), lingerMilliseconds).unref();
  request.once('end', () => clearTimeout(timer)).resume();
}

export async function readBody(request: IncomingMessage, response: ServerResponse, limit: number): Promise<Buffer> {
  const tooLarge = () => new ApiError(413, `The request body is larger than ${limit} bytes`);
  if (Number(request.headers['content-length']) > limit) throw tooLarge();
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of bodyOf(request, response)) {
    length += chunk.length;
    if (length > limit) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, length);
}

/** Whatever the declared content type, since `curl -d` declares a form. No body counts as `{}`. */
export function parseJsonBody(bytes: Buffer): unknown {
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw validationError('body: not valid UTF-8');
  }
  if (text.trim() === '') return {};
  try {
    return JSON.parse(text, (key, value) => {
      requireStorable(key, key);
      if (typeof value === 'string') requireStorable(key, value);
      return value;
    });
  } catch (error) {
    throw error instanceof ApiError ? error : validationError(`body: not valid JSON (${(error as Error).message})`);
  }
}

/** PostgreSQL cannot store NUL, and half a surrogate pair has no UTF-8 form. */
export function requireStorable(field: string, text: string): void {
  if (/[\0\p{Surrogate}]/u.test(text)) throw validationError(`${field}: holds a NUL or a broken character`);
}
