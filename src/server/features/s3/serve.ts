import type { IncomingMessage, ServerResponse } from 'node:http';
import { isRead } from '../../../contract/access.js';
import { ApiError } from '../../http/errors.js';
import type { Mount } from '../../http/route.js';
import type { Services } from '../feature.js';
import { authenticate } from './auth/authenticate.js';
import { countFailure, countRequest } from './auth/rate-limits.js';
import { chooseOperation } from './choose-operation.js';
import { refuseUnsupportedHeaders } from './header-rules.js';
import { refuse } from './protocol/errors.js';
import { answerPreflight } from './protocol/preflight.js';
import { type Addressing, S3Request } from './protocol/request.js';
import { sendS3Error } from './protocol/respond.js';

async function serve(
  services: Services,
  incoming: IncomingMessage,
  response: ServerResponse,
  addressing: Addressing,
): Promise<void> {
  try {
    if (incoming.method === 'OPTIONS') return answerPreflight(incoming, response);
    const request = new S3Request(incoming, response, addressing);
    const operation = chooseOperation(request, services.settings.s3Extensions === 'on');
    const call = await authenticate(services, request).catch((error) => countFailure(services, request, error));
    await countRequest(call);
    if (!isRead(request.method) && !call.appKey.mayWrite) refuse('AccessDenied', 'The key or its owner may only read');
    refuseUnsupportedHeaders(call);
    await operation(call);
  } catch (error) {
    sendS3Error(services.log, response, error);
  }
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
