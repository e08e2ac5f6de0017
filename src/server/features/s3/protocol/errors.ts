import { ApiError } from '../../../http/errors.js';

/** Amazon's status for each code, and what to say unless the cause is more particular. */
const refusals = {
  AccessDenied: [403, 'Access Denied'],
  AccessForbidden: [403, "The bucket's CORS rules do not allow this origin, method or header"],
  AuthorizationHeaderMalformed: [400, 'The Authorization header is malformed'],
  AuthorizationQueryParametersError: [400, 'The parameters of the presigned URL are malformed'],
  BadDigest: [400, 'The Content-MD5 does not match the bytes received'],
  BadRequest: [400, 'The request is incomplete'],
  BucketAlreadyExists: [409, 'The bucket name is taken. Names are shared by all workspaces'],
  BucketAlreadyOwnedByYou: [409, 'You already have this bucket'],
  BucketNotEmpty: [409, 'The bucket is not empty'],
  EntityTooLarge: [400, 'The upload is larger than allowed'],
  EntityTooSmall: [400, 'Every part but the last must have at least 5 MiB'],
  IllegalVersioningConfigurationException: [400, 'The versioning configuration needs a Status'],
  IncompleteBody: [400, 'The body does not have the declared length'],
  InsufficientStorage: [507, 'The server does not have enough disk space'],
  InternalError: [500, 'The server failed. Try again'],
  InvalidAccessKeyId: [403, 'The access key does not exist or was revoked'],
  InvalidArgument: [400, 'An argument is not valid'],
  InvalidBucketName: [400, 'A bucket name is 3 to 63 lowercase letters and digits, with dots or hyphens between them'],
  InvalidDigest: [400, 'Content-MD5 must be the base64 form of 16 bytes'],
  InvalidPart: [400, 'A listed part was not uploaded, or its ETag or checksum differs'],
  InvalidPartOrder: [400, 'Parts must be listed in ascending order'],
  InvalidPolicyDocument: [400, "The form's policy is not valid"],
  InvalidRange: [416, 'The requested range is not satisfiable'],
  InvalidRequest: [400, 'The request is not valid'],
  InvalidStorageClass: [400, 'There is no such storage class'],
  InvalidTag: [400, 'A tag is not valid'],
  InvalidURI: [400, 'The URL is not percent-encoded UTF-8'],
  KeyTooLongError: [400, 'The folder path and the file name may have 512 characters each'],
  MalformedACLError: [400, 'The ACL is not well-formed'],
  MalformedPolicy: [400, 'The policy is not valid'],
  MalformedPOSTRequest: [400, 'The body is not well-formed multipart/form-data'],
  MalformedTrailerError: [400, 'The trailer is malformed, or is not the one that x-amz-trailer announced'],
  MalformedXML: [400, 'The XML is not well-formed, or not what the operation expects'],
  MaxMessageLengthExceeded: [400, 'The request body is too large'],
  MaxPostPreDataLengthExceededError: [400, 'The fields before the file may have 20 KB in all'],
  MetadataTooLarge: [400, 'User metadata may have 2 KB in all'],
  MethodNotAllowed: [405, 'The method is not allowed on this resource'],
  MissingContentLength: [411, 'The request must declare its length'],
  MissingSecurityHeader: [400, 'The request names no ACL'],
  NoSuchBucket: [404, 'The specified bucket does not exist'],
  NoSuchBucketPolicy: [404, 'The bucket policy does not exist'],
  NoSuchCORSConfiguration: [404, 'The CORS configuration does not exist'],
  NoSuchKey: [404, 'The specified key does not exist.'],
  NoSuchLifecycleConfiguration: [404, 'The lifecycle configuration does not exist'],
  NoSuchTagSet: [404, 'The TagSet does not exist'],
  NoSuchUpload: [404, 'The upload does not exist. It may have been completed or aborted, or have expired'],
  NoSuchVersion: [404, 'The specified version does not exist'],
  NotImplemented: [501, 'This operation is not supported'],
  OperationAborted: [409, 'The object changed during the request. Try again'],
  PreconditionFailed: [412, 'At least one of the pre-conditions you specified did not hold'],
  QuotaExceeded: [403, 'The allowance is used up'],
  RequestHeaderSectionTooLarge: [400, 'The headers to store may have 8 KB in all'],
  RequestTimeTooSkewed: [403, "The request's time is more than 15 minutes from the server's"],
  ServiceUnavailable: [503, 'The service is not available. Try again'],
  SignatureDoesNotMatch: [403, 'The signature does not match. Check the secret key and the signing method'],
  SlowDown: [503, 'Too many requests. Reduce the rate'],
  UnexpectedContent: [400, 'The request may not have a body'],
  XAmzContentSHA256Mismatch: [400, 'x-amz-content-sha256 does not match the bytes received'],
} as const;

export type S3Code = keyof typeof refusals;

export class S3Error extends ApiError {
  constructor(
    readonly s3Code: S3Code,
    message: string = refusals[s3Code][1],
    /** More elements of the error document. */
    readonly fields: Record<string, string> = {},
    headers: Record<string, string> = {},
  ) {
    super(refusals[s3Code][0], message, headers);
  }
}

export function refuse(code: S3Code, message?: string, fields?: Record<string, string>): never {
  throw new S3Error(code, message, fields);
}

export function invalidArgument(name: string, value: string, rule: string): never {
  return refuse('InvalidArgument', `${name} ${rule}`, { ArgumentName: name, ArgumentValue: value });
}

export function notImplemented(what: string): never {
  return refuse('NotImplemented', `${what} is not supported`);
}
