import { type ApiError, toApiError } from '../../../http/errors.js';
import { SizeMismatchError } from '../../../platform/blobs/index.js';
import { errorCode } from '../../../platform/errors.js';
import { type S3Code, S3Error } from './errors.js';

const byStatus: Record<number, S3Code> = {
  403: 'AccessDenied',
  // Objects are looked up here, so what the shared code can miss is a bucket deleted meanwhile.
  404: 'NoSuchBucket',
  413: 'QuotaExceeded',
  429: 'SlowDown',
  451: 'AccessDenied',
  500: 'InternalError',
  502: 'ServiceUnavailable',
  503: 'ServiceUnavailable',
  507: 'InsufficientStorage',
};

function codeFor({ code, status }: ApiError): S3Code {
  if (code === 'upload_size_limit') return 'EntityTooLarge';
  if (code === 'delivery_quota_exceeded') return 'QuotaExceeded';
  return byStatus[status] ?? 'InvalidRequest';
}

/** Any error, in the terms that S3 clients branch on. */
export function toS3Error(error: unknown): S3Error {
  if (error instanceof S3Error) return error;
  if (error instanceof SizeMismatchError) {
    return new S3Error(error.tooLarge ? 'EntityTooLarge' : 'IncompleteBody', error.message);
  }
  if (errorCode(error) === 'ECONNRESET') return new S3Error('IncompleteBody');
  const refusal = toApiError(error);
  if (refusal.code === 'policy' || refusal.code === 'malware_detected') {
    return new S3Error('AccessDenied', `Upload blocked: ${refusal.message}`);
  }
  const code = codeFor(refusal);
  return new S3Error(code, refusal.message, {}, code === 'QuotaExceeded' ? {} : refusal.headers);
}
