import type { ServerResponse } from 'node:http';
import type { GuardedOperation } from '../../../../contract/operation.js';
import type { KeyCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { requireRate } from '../../../http/rate-limit.js';
import { minute } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import { findKey, recordKeyUse } from '../api-keys/index.js';
import { apiAccessError, apiAccessProblem } from '../plans/index.js';
import { countKeyRequest } from './key-limits.js';
import { chosenWorkspace, failMissingPermission } from './shared.js';

const badKeys = { name: 'bad-keys', limit: 30, window: minute };
const pausedKeys = { name: 'paused-keys', limit: 60, window: minute };
const pausedKeysOfWorkspace = { name: 'paused-keys-of-workspace', limit: 300, window: minute };

/** The order of the checks is part of the API: the key, the entitlement, the rates, the scope. */
export async function authorizeKey(
  services: Services,
  operation: GuardedOperation,
  response: ServerResponse,
  secret: string,
): Promise<KeyCaller> {
  const { limiter, clients } = services;
  const request = response.req;
  const key = await findKey(services, secret);
  if (!key?.isLive) {
    requireRate(await limiter.hit(badKeys, clients.subjectOf(request)), 'invalid_api_key_attempt_limit_exceeded');
    fail(401, key ? 'API key expired or revoked' : 'Invalid API key');
  }
  const { workspace } = key;
  const problem = apiAccessProblem(services, workspace);
  if (problem) {
    requireRate(await limiter.hit(pausedKeys, clients.subjectOf(request)), 'disabled_api_key_attempt_limit_exceeded');
    requireRate(await limiter.hit(pausedKeysOfWorkspace, workspace.id), 'disabled_api_key_workspace_limit_exceeded');
    throw apiAccessError(problem);
  }
  await recordKeyUse(services, key);
  await countKeyRequest(services, workspace, operation.cost, response);

  if ((chosenWorkspace(request) ?? workspace.id) !== workspace.id) fail(403, 'The key belongs to another workspace');
  const { access, scope: required } = operation;
  const forPeople = access.kind === 'operator' || 'sessionOnly' in access || (access.kind === 'person' && !access.keys);
  if (forPeople) failMissingPermission('permission' in access ? access.permission : required, 'api_key');
  if (!key.scopes.includes(required)) {
    fail(403, { code: 'insufficient_scope', message: `The key lacks the scope ${required}`, required });
  }
  return { userId: null, keyId: key.id, workspaceId: workspace.id, role: 'api_key' };
}
