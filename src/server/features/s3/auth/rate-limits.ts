import { isRead } from '../../../../contract/access.js';
import { minute } from '../../../platform/clock.js';
import type { Rate, RateRule } from '../../../platform/rate-limits/index.js';
import { planOf } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';
import type { Call } from '../call.js';
import { S3Error } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';

const failures: RateRule = { name: 's3-failed-signatures', limit: 30, window: minute };

function requireAllowed({ allowed, limit, resetIn }: Rate, what: string): void {
  if (!allowed)
    throw new S3Error('SlowDown', `More than ${limit} ${what} a minute`, {}, { 'Retry-After': `${resetIn}` });
}

export async function countRequest({ services, request, workspace, appKey }: Call): Promise<void> {
  const plan = planOf(services, workspace);
  const [what, limit] = isRead(request.method) ? ['reads', plan.s3ReadsPerMinute] : ['writes', plan.s3WritesPerMinute];
  requireAllowed(await services.limiter.hit({ name: `s3-${what}`, limit, window: minute }, appKey.id), what);
}

/** Only failures are held back, so that one client with a stale key cannot lock out an office behind the same address. */
export async function countFailure({ limiter, clients }: Services, request: S3Request, error: unknown): Promise<never> {
  if (error instanceof S3Error && ['InvalidAccessKeyId', 'SignatureDoesNotMatch'].includes(error.s3Code)) {
    requireAllowed(await limiter.hit(failures, clients.subjectOf(request.incoming)), 'failed signatures');
  }
  throw error;
}
