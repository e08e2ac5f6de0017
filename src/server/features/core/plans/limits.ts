import type { ErrorCode } from '../../../../contract/error-codes.js';
import { planIds } from '../../../../contract/plans.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { ApiError } from '../../../http/errors.js';
import { retryHeaders } from '../../../http/rate-limit.js';
import { minute, second } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import type { Locked } from '../../locked.js';
import { planOf } from './subscription.js';
import type { Subscription } from './tables.js';

export interface LimitViolation {
  code: ErrorCode;
  message: string;
  resource: string;
  limit: number;
  usage?: number;
  reserved?: number;
  requested?: number;
  resetAt?: number | null;
  /** For a 429, in seconds; until `resetAt` unless given. */
  retryAfter?: number;
  behavior?: string;
  extra?: Record<string, unknown>;
  headers?: Record<string, string>;
}

/** The refusal that every plan limit shares. */
export function limitError(
  services: Services,
  workspace: Subscription,
  status: number,
  violation: LimitViolation,
): ApiError {
  const { resetAt = null, retryAfter, extra, headers, ...figures } = violation;
  const recommendedPlan = planIds[planIds.indexOf(planOf(services, workspace).id) + 1] ?? null;
  const upgrade = { recommendedPlan, url: `${services.settings.baseUrl}/settings/usage` };
  const defaults = { usage: 0, reserved: 0, requested: 1, behavior: 'hard_stop' };
  const body = { ...defaults, ...figures, resetAt: formatTimestamp(resetAt), upgrade, ...extra };
  if (status !== 429) return new ApiError(status, body, headers);
  const now = services.clock.now();
  const rate = { limit: figures.limit, remaining: 0, resetAt: resetAt ?? now + minute };
  const resetIn = Number(headers?.['Retry-After'] ?? retryAfter ?? Math.ceil((rate.resetAt - now) / second));
  return new ApiError(429, { ...body, retryAfter: resetIn }, { ...retryHeaders({ ...rate, resetIn }), ...headers });
}

type Counted = 'webhookEndpoints' | 'widgets' | 'collections' | 'requestForms';

/** Refuses one more of something that the plan counts. */
export function requireBelowLimit(
  services: Services,
  workspace: Locked<Subscription>,
  figure: Counted,
  usage: number,
): void {
  const limit = planOf(services, workspace)[figure];
  if (usage < limit) return;
  const resource = figure.replace(/[A-Z]/g, '_$&').toLowerCase();
  const message = `The plan's limit on ${resource.replaceAll('_', ' ')} is ${limit}`;
  throw limitError(services, workspace, 409, { code: 'feature_limit_reached', message, resource, usage, limit });
}

export function uploadLimitOf(services: Services, workspace: Subscription): number {
  return Math.min(planOf(services, workspace).maxUploadBytes, workspace.upload_limit_bytes ?? Number.POSITIVE_INFINITY);
}

export function requireUploadSize(services: Services, workspace: Subscription, size: number): void {
  const limit = uploadLimitOf(services, workspace);
  if (size <= limit) return;
  const message = `The file has ${size} bytes; the largest upload is ${limit}`;
  throw limitError(services, workspace, 413, {
    code: 'upload_size_limit',
    message,
    resource: 'upload_bytes',
    requested: size,
    limit,
  });
}

export type StorageRefusal = 'storage_quota_exceeded' | 'usage_limit_exceeded' | 'temporary_intake_storage_limit';

/** Binding only with a row from `lockWorkspace`, in the transaction that then takes the space. */
export function requireStorage(
  services: Services,
  workspace: Subscription & { used_bytes: number; reserved_bytes: number },
  requested: number,
  code: StorageRefusal = 'storage_quota_exceeded',
): void {
  const { used_bytes: usage, reserved_bytes: reserved } = workspace;
  const limit = planOf(services, workspace).storageBytes;
  if (usage + reserved + requested <= limit) return;
  throw limitError(services, workspace, 413, {
    code,
    message: `${requested} more bytes would exceed the storage allowance of ${limit}`,
    resource: 'storage_bytes',
    usage,
    reserved,
    requested,
    limit,
    extra: { usedBytes: usage, requestedBytes: requested, limitBytes: limit },
  });
}
