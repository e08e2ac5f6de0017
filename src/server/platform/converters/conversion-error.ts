import type { ErrorCode } from '../../../contract/error-codes.js';

export type FailureCode = Extract<
  ErrorCode,
  | 'invalid_input'
  | 'encrypted_input'
  | 'unsupported_content'
  | 'invalid_option'
  | 'input_limit'
  | 'video_duration_limit'
  | 'video_resolution_limit'
  | 'time_limit'
  | 'memory_limit'
  | 'output_limit'
  | 'engine_unavailable'
  | 'internal_error'
>;

/** Why a job failed, in words fit for the caller. Trying again would not help. */
export class ConversionError extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}

export const unreadable = (format: string, cause = 'it is damaged, or of another format'): ConversionError =>
  new ConversionError('invalid_input', `The file cannot be read as ${format.toUpperCase()}: ${cause}`);

export const encrypted = (by = 'a password'): ConversionError =>
  new ConversionError('encrypted_input', `The file is protected by ${by}. Convert an unprotected copy.`);

export const unknownEncoding = (finding: string, examples = 'windows-1250, shift_jis or gbk'): ConversionError =>
  new ConversionError('invalid_input', `${finding}. Name the encoding in the options, such as ${examples}.`);
