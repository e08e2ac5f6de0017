import type { ErrorBody } from '../contract/common.js';

/** The base of every error that the SDK raises, except an abort and a `TypeError` for a wrong argument. */
export class HoldfastError extends Error {
  override name = 'HoldfastError';
}

/** No answer came. A write may or may not have happened. */
export class NetworkError extends HoldfastError {
  override name = 'NetworkError';

  constructor(url: string, cause: unknown) {
    const inner = (cause as { cause?: { code?: string; message?: string } } | undefined)?.cause;
    const reason = inner?.code ?? inner?.message;
    // The origin alone: a path or a query may hold a token.
    const origin = /^https?:\/\/[^/?]+/.exec(url)?.[0] ?? 'the server';
    super(`Cannot reach ${origin}${reason ? ` (${reason})` : ''}`, { cause });
  }
}

/** The server refused or failed. Branch on `code` where there is one, else on `status`. */
export class ApiError extends HoldfastError {
  override name = 'ApiError';
  readonly status: number;
  /** Such as `insufficient_scope`. */
  readonly code: string | undefined;
  /** The fields that come with a code, such as `required` or `limit`. */
  readonly details: Readonly<Record<string, unknown>>;
  readonly requestId: string | undefined;
  /** Seconds to wait, where the server named any. */
  readonly retryAfter: number | undefined;

  constructor(status: number, headers: Headers, text: string) {
    const { message = `The server answered ${status}`, ...details } = readRefusal(text);
    const invalid = headers.get('x-validation-detail');
    super(invalid ? `${message}: ${invalid}` : message);
    this.status = status;
    this.code = details.code ?? headers.get('x-error-code') ?? undefined;
    this.details = details;
    this.requestId = headers.get('x-request-id') ?? undefined;
    const wait = headers.get('retry-after') ?? '';
    this.retryAfter = /^\d+$/.test(wait) ? Number(wait) : undefined;
  }
}

/** The API refuses in JSON, upload URLs in S3's XML, tus in a line of text, and a proxy in anything. */
function readRefusal(text: string): { code?: string; message?: string } {
  try {
    const { message } = JSON.parse(text) as ErrorBody;
    if (typeof message === 'string') return { message };
    return { ...message, message: message.message ?? message.code };
  } catch {
    const element = (name: string) => new RegExp(`<${name}>([^<]*)</`).exec(text)?.[1];
    return { code: element('Code'), message: element('Message') ?? /^([^<\n]{1,200})\n?$/.exec(text)?.[1] };
  }
}

/** One file did not become ready: `empty_file`, `invalid_name`, `unreadable`, `file_changed`, or its session's code. */
export class UploadError extends HoldfastError {
  override name = 'UploadError';

  constructor(
    readonly code: string,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

/** A webhook delivery is not genuine, or not recent. */
export class WebhookError extends HoldfastError {
  override name = 'WebhookError';
}
