import type { IncomingMessage } from 'node:http';
import { rolePermissions } from '../../../../contract/access.js';
import { memberOperations } from '../../../../contract/members.js';
import { type Cost, type GuardedOperation, isWrite, type Operation } from '../../../../contract/operation.js';
import { ssoOperations, ssoStartPath } from '../../../../contract/sso.js';
import type { MemberCaller, PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { requireRate } from '../../../http/rate-limit.js';
import { minute } from '../../../platform/clock.js';
import { prepared } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { authenticateSession } from '../accounts/index.js';
import { type Plan, planOf } from '../plans/index.js';
import { hasTwoFactor, settingsOf } from '../workspaces/index.js';
import { chosenWorkspace, failMissingPermission } from './shared.js';

/** Writes outside any workspace, where there is no plan to ask. */
const personalWrites = { name: 'personal-writes', limit: 60, window: minute };
const openUnderEnforcement = new Set<Operation>([ssoOperations.linkSso, memberOperations.leaveWorkspace]);

const membershipsOf = prepared((db, { userId }: { userId: string }) =>
  db
    .selectFrom('members')
    .innerJoin('workspaces', 'workspaces.id', 'members.workspace_id')
    .select(['role', 'id', 'plan', 'billing_status', 'period_end', 'upload_limit_bytes', 'sso_enforced', 'settings'])
    .where('user_id', '=', userId),
);

export async function authorizeSession(
  services: Services,
  operation: GuardedOperation,
  request: IncomingMessage,
  token: string,
): Promise<PersonCaller | MemberCaller> {
  const { access } = operation;
  const person = await authenticateSession(services, token, request);
  if (!('permission' in access)) {
    if (person.isOperator) return person;
    if (access.kind === 'operator') fail(403, 'Only the operator may do this');
    if (isWrite(operation.cost)) requireRate(await services.limiter.hit(personalWrites, person.sessionId));
    return person;
  }

  const { role, ...workspace } = await chooseMembership(services, person, chosenWorkspace(request));
  const needsTwoFactor =
    settingsOf(workspace).requireTwoFactor &&
    person.ssoWorkspaceId === null &&
    operation !== memberOperations.leaveWorkspace;
  if (needsTwoFactor && !(await hasTwoFactor(services.db.read, person.userId))) {
    fail(403, {
      code: 'two_factor_required',
      message: 'This workspace requires two-factor sign-in. Turn it on for your account.',
    });
  }
  if (workspace.sso_enforced && person.ssoWorkspaceId === null && !openUnderEnforcement.has(operation)) {
    const ssoUrl = services.settings.baseUrl + ssoStartPath(workspace.id);
    fail(403, { code: 'sso_required', message: 'This workspace requires single sign-on', ssoUrl });
  }
  await countRequest(services, planOf(services, workspace), operation.cost, request, person);
  if (!rolePermissions[role].includes(access.permission)) failMissingPermission(access.permission, role);
  return { ...person, workspaceId: workspace.id, role };
}

async function chooseMembership({ db }: Services, person: PersonCaller, chosen: string | undefined) {
  const memberships = (await membershipsOf(db.read, person)).filter(
    ({ id }) => (chosen ?? id) === id && (person.ssoWorkspaceId ?? id) === id,
  );
  if (memberships.length > 1) {
    fail(400, { code: 'workspace_required', message: 'Choose a workspace with X-Workspace-Id' });
  }
  return memberships[0] ?? fail(403, 'You are not a member of this workspace');
}

async function countRequest(
  { limiter, clients }: Services,
  plan: Plan,
  cost: Cost,
  request: IncomingMessage,
  person: PersonCaller,
): Promise<void> {
  // Counted by plan, so that work in a workspace without limits does not use up another's.
  if (isWrite(cost)) {
    const rule = { name: 'session-writes', limit: plan.sessionWritesPerMinute, window: minute };
    requireRate(await limiter.hit(rule, `${plan.id} ${person.sessionId}`));
  } else if (cost === 'download') {
    const rule = { name: 'downloads', limit: plan.deliveriesPerClientMinute, window: minute };
    requireRate(limiter.hitLocal(rule, `${plan.id} ${clients.subjectOf(request)}`));
  }
}
