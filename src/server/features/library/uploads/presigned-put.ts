import type { IncomingMessage, ServerResponse } from 'node:http';
import { ApiError } from '../../../http/errors.js';
import { bodyOf } from '../../../http/request-body.js';
import { requestIdOf } from '../../../http/request-id.js';
import { prepareErrorResponse } from '../../../http/respond.js';
import type { Mount } from '../../../http/route.js';
import { sendXmlError } from '../../../http/xml-error.js';
import { SizeMismatchError } from '../../../platform/blobs/index.js';
import { minute } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import { fillSlot, findSlot } from './slots.js';

export const uploadUrlTtl = 15 * minute;
const prefix = '/upload/';
const signedType = 'application/octet-stream';

/** Where anyone who holds the URL may PUT the slot's bytes. */
export function uploadUrlFor({ settings, secrets, clock }: Services, slotId: string, life = uploadUrlTtl): string {
  const expires = Math.ceil((clock.now() + life) / 1000);
  const signature = secrets.sign('upload', `${slotId} ${expires}`);
  return `${settings.deliveryUrl}${prefix}${slotId}?expires=${expires}&signature=${signature}`;
}

/** A refusal under one of S3's error codes, which upload libraries expect of a presigned URL. */
class StorageError extends ApiError {
  constructor(
    status: number,
    readonly s3Code: string,
    message: string,
  ) {
    super(status, message);
  }
}

function s3CodeOf(refusal: ApiError): string {
  if (refusal instanceof StorageError) return refusal.s3Code;
  if (refusal.status < 500) return refusal.code ?? 'IncompleteBody';
  return refusal.status === 507 ? 'InsufficientStorage' : 'InternalError';
}

const preflight = {
  'Access-Control-Allow-Methods': 'PUT',
  'Access-Control-Allow-Headers': '*',
  'Access-Control-Max-Age': '7200',
};

export const presignedPut = (services: Services): Mount => ({
  origin: 'delivery',
  prefix,
  async handle(request, response) {
    // The URL is the only credential, so any page may use it.
    response.setHeader('Access-Control-Allow-Origin', '*').setHeader('X-Request-Id', requestIdOf(request));
    if (request.method === 'OPTIONS') return void response.writeHead(204, preflight).end();
    try {
      await receive(services, request, response);
    } catch (error) {
      const refusal = prepareErrorResponse(services.log, response, inStorageTerms(error));
      if (!refusal) return;
      sendXmlError(response, refusal.status, { Code: s3CodeOf(refusal), Message: refusal.message });
    }
  },
});

async function receive(services: Services, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== 'PUT') throw new StorageError(405, 'MethodNotAllowed', 'Send the bytes with PUT');
  const url = new URL(request.url ?? '', 'http://host');
  const slotId = url.pathname.slice(prefix.length);
  const expires = url.searchParams.get('expires');
  if (!services.secrets.verify('upload', `${slotId} ${expires}`, url.searchParams.get('signature') ?? '')) {
    throw new StorageError(403, 'SignatureDoesNotMatch', 'The URL is not the one that was signed');
  }
  if (Number(expires) * 1000 <= services.clock.now())
    throw new StorageError(403, 'AccessDenied', 'Request has expired');
  if (request.headers['content-type'] !== signedType) {
    throw new StorageError(403, 'SignatureDoesNotMatch', `The URL is signed for Content-Type: ${signedType}`);
  }
  const slot = await findSlot(services.db.read, slotId);
  const length = Number(request.headers['content-length'] ?? slot?.expected_size);
  if (slot && length !== slot.expected_size)
    throw new SizeMismatchError(slot.expected_size, length > slot.expected_size);
  const { md5 } = await fillSlot(services, slotId, bodyOf(request, response));
  response.writeHead(200, { ETag: `"${md5}"`, 'Content-Length': 0 }).end();
}

function inStorageTerms(error: unknown): unknown {
  if (error instanceof SizeMismatchError)
    return new StorageError(400, error.tooLarge ? 'EntityTooLarge' : 'IncompleteBody', error.message);
  return error instanceof ApiError && error.status === 409
    ? new StorageError(403, 'AccessDenied', error.message)
    : error;
}
