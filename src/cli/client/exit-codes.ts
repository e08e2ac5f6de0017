import { ApiError, ConversionError, NetworkError, UploadError } from '../../sdk/index.js';

export const exitCodes = {
  failure: 1,
  usage: 2,
  denied: 3,
  notFound: 4,
  refused: 5,
  unavailable: 6,
  partial: 7,
  interrupted: 130,
} as const;

export class CliError extends Error {
  constructor(
    readonly kind: keyof typeof exitCodes,
    message: string,
  ) {
    super(message);
  }
}

export function kindOf(error: unknown): keyof typeof exitCodes {
  if (error instanceof CliError) return error.kind;
  if (error instanceof NetworkError) return 'unavailable';
  if (error instanceof UploadError) return error.code === 'unreadable' ? 'notFound' : 'refused';
  if (error instanceof ConversionError) return 'refused';
  if (!(error instanceof ApiError)) return 'failure';
  if (error.status === 401 || error.status === 403) return 'denied';
  if (error.status === 404) return 'notFound';
  return error.status >= 500 && error.status !== 507 ? 'unavailable' : 'refused';
}
