import type { IncomingMessage, ServerResponse } from 'node:http';
import { isRead } from '../../../contract/access.js';
import { ApiError } from '../../http/errors.js';
import type { Mount } from '../../http/route.js';
import type { Services } from '../feature.js';
import { serveAnonymously } from './anonymous/serve.js';
import { authenticate, isSigned } from './auth/authenticate.js';
import { countFailure, countRequest } from './auth/rate-limits.js';
import { allowCachedLookups } from './cached-lookup.js';
import type { Call, Visit } from './call.js';
import { findOperation, type Operation, refuseUnknownOperation } from './choose-operation.js';
import { answerPreflight, applyCorsRules } from './cross-origin.js';
import { postObject } from './forms/post-object.js';
import { readSignedForm } from './forms/signed-form.js';
import { refuseUnsupportedHeaders } from './header-rules.js';
import { lookUpBucket } from './objects/buckets.js';
import { type FinishedS3Request, observeRequest } from './observe.js';
import { refuse } from './protocol/errors.js';
import { type Addressing, S3Request } from './protocol/request.js';
import { sendS3Error } from './protocol/respond.js';

async function admit(call: Call): Promise<Call> {
  await countRequest(call);
  if (!isRead(call.request.method) && !call.appKey.mayWrite)
    refuse('AccessDenied', 'The key or its owner may only read');
  refuseUnsupportedHeaders(call);
  return call;
}

async function answer(visit: Visit, operation: Operation | undefined, hasSignature: boolean): Promise<void> {
  const { services, request } = visit;
  const failed = (error: unknown) => countFailure(services, request, error);
  if (operation?.name === 'GetObject' || operation?.name === 'HeadObject') await allowCachedLookups(visit);
  if (request.method === 'OPTIONS') return answerPreflight(visit, await lookUpBucket(visit, request.bucketName));
  // A page must be able to read a refusal too, and some come before the bucket is opened.
  if (request.incoming.headers.origin) applyCorsRules(request, await lookUpBucket(visit, request.bucketName));

  if (operation?.name === 'PostObject') {
    const { call, upload } = await readSignedForm(visit).catch(failed);
    return postObject(await admit(call), upload);
  }
  if (!hasSignature) return serveAnonymously(visit, operation?.name);
  const run = operation?.run ?? refuseUnknownOperation(request);
  return run(await admit(await authenticate(services, request).catch(failed)));
}

async function serve(
  services: Services,
  incoming: IncomingMessage,
  response: ServerResponse,
  addressing: Addressing,
): Promise<void> {
  const finished: FinishedS3Request = { operation: 'Unknown', bucket: undefined, response, refusal: undefined };
  try {
    const request = new S3Request(incoming, response, addressing);
    const hasSignature = isSigned(request);
    const operation = findOperation(request, hasSignature);
    finished.operation = request.method === 'OPTIONS' ? 'Preflight' : (operation?.name ?? 'Unknown');
    finished.bucket = request.bucketName;
    await answer({ services, request }, operation, hasSignature);
  } catch (error) {
    finished.refusal = sendS3Error(services.log, response, error);
  }
  observeRequest(services, finished);
}

export function s3Mounts(services: Services): Mount[] {
  const hostSuffix = `.${new URL(services.settings.s3Url).hostname}`;
  return [
    {
      origin: 'base',
      prefix: '/s3',
      handle(request, response) {
        if (!/^\/s3($|[/?])/.test(request.url as string)) throw new ApiError(404, 'Not Found');
        return serve(services, request, response, { pathPrefix: '/s3' });
      },
    },
    {
      origin: 's3',
      prefix: '/',
      handle(request, response) {
        const host = request.headers.host?.toLowerCase().replace(/:\d+$/, '') ?? '';
        const bucket = host.endsWith(hostSuffix) ? host.slice(0, -hostSuffix.length) : '';
        return serve(services, request, response, bucket ? { bucket } : { pathPrefix: '' });
      },
    },
  ];
}
