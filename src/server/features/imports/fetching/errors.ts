import { errorCode } from '../../../platform/errors.js';
import { OutboundError } from '../../../platform/outbound/index.js';

/** A fault of the other server. Its message is for the person who asked for the scan or the import. */
export class SourceError extends Error {
  constructor(
    message: string,
    /** The same request may work in a moment. */
    readonly isTransient = false,
  ) {
    super(message);
  }
}

/** The other server wants fewer requests. `wait` is in milliseconds, where it says how long. */
export class BusyError extends SourceError {
  constructor(
    message: string,
    readonly wait?: number,
  ) {
    super(message, wait === undefined);
  }
}

/** By Node's code for a failed connection. */
const explanations: [RegExp, string][] = [
  [/^ECONNREFUSED$/, 'The server refuses connections. Check the address and its port, and that the server is running'],
  [/^(EHOSTUNREACH|ENETUNREACH|ETIMEDOUT)$/, 'The server does not answer. Check the address, and any firewall'],
  [/^(ECONNRESET|EPIPE|ERR_STREAM_PREMATURE_CLOSE)$/, 'The server hung up before its answer was whole. Try again'],
  [/^CERT_HAS_EXPIRED$/, "The server's HTTPS certificate has expired. Renew it, or give the address with http://"],
  [/ALTNAME/, "The server's HTTPS certificate is for another name. Try the address with or without www."],
  [/CERT|SIGNATURE/, "The server's HTTPS certificate cannot be verified. Check that it sends its whole chain"],
  [/^(EPROTO$|ERR_SSL_)/, 'The server does not speak HTTPS there. Give the address with http:// in front'],
  [/^HPE_/, 'The answer is not HTTP. Check the port, or give the address with https:// in front'],
  [/^(Z_|ERR__ERROR_)/, 'The answer is not compressed in the way that it says'],
];

/** The cause of another server's fault, in words. Any other error is thrown on. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof SourceError || error instanceof OutboundError)) throw error;
  const code = errorCode(error.cause) ?? '';
  const reason = explanations.find(([codes]) => codes.test(code))?.[1] ?? error.message;
  return reason.slice(0, 500).replaceAll('\0', '');
}

const isCutShort = (error: unknown): boolean =>
  error instanceof OutboundError && /^(ECONNRESET|EPIPE)$/.test(errorCode(error.cause) ?? '');

export const isTransient = (error: unknown): boolean =>
  (error instanceof SourceError && error.isTransient) || isCutShort(error);

/** The server cannot be reached at all, as opposed to failing on one file. */
export const isOutage = (error: unknown): boolean =>
  error instanceof OutboundError && error.kind === 'unreachable' && !isCutShort(error);
