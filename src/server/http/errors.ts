import type { ErrorCode } from '../../contract/error-codes.js';
import { BlobMissingError, SizeMismatchError } from '../platform/blobs/index.js';
import { DiskFullError, errorCode, UnavailableError } from '../platform/errors.js';

/** A sentence, or an object whose `code` a program can branch on. */
export type ErrorMessage = string | ({ code: ErrorCode; message?: string } & Record<string, unknown>);

/** A refusal with a status and a text fit for the caller. Any other error is a fault, and is logged. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly detail: ErrorMessage,
    readonly headers: Record<string, string> = {},
  ) {
    super(typeof detail === 'string' ? detail : (detail.message ?? detail.code));
  }

  get code(): ErrorCode | undefined {
    return typeof this.detail === 'string' ? undefined : this.detail.code;
  }
}

/** The body says only "Validation error"; the header names the field and the cause. */
export function validationError(detail: string): ApiError {
  return new ApiError(400, 'Validation error', {
    'X-Validation-Detail': detail.replace(/[^\x20-\x7e]/g, '?').slice(0, 500),
  });
}

/** For `?? fail(404, …)`. */
export function fail(status: number, detail: ErrorMessage): never {
  throw new ApiError(status, detail);
}

/** What to tell the caller about any error. */
export function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof SizeMismatchError) return new ApiError(400, `Upload size mismatch. ${error.message}`);
  if (error instanceof DiskFullError)
    return new ApiError(507, { code: 'insufficient_storage', message: error.message });
  if (error instanceof BlobMissingError) return new ApiError(502, 'The stored bytes cannot be read');
  if (error instanceof UnavailableError) {
    return new ApiError(error.part === 'database' ? 503 : 502, error.message, { 'Retry-After': '5' });
  }
  if (errorCode(error) === 'ECONNRESET') return new ApiError(400, 'The request was cut short');
  return new ApiError(500, 'Internal Server Error');
}
