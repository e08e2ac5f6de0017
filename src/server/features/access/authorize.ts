import type { IncomingMessage } from 'node:http';
import { type Permission, requiredScope, rolePermissions } from '../../../contract/access.js';
import type { Operation } from '../../../contract/operation.js';
import type { KeyCaller, MemberCaller, PersonCaller } from '../../http/caller.js';
import { fail } from '../../http/errors.js';
import type { Authorize } from '../../http/route.js';
import { prepared } from '../../platform/db/index.js';
import { authenticateSession } from '../accounts/index.js';
import { authenticateKey, scopesOf } from '../api-keys/index.js';
import type { Services } from '../feature.js';

function lacks(permission: string, role: string): never {
  const message = role === 'api_key' ? 'This route needs a signed-in person' : `The role ${role} may not do this`;
  return fail(403, { code: 'insufficient_workspace_permission', message, permission, role });
}

const chosenWorkspace = (request: IncomingMessage) => request.headers['x-workspace-id']?.toString().toLowerCase();

export const createAuthorize =
  (services: Services): Authorize =>
  async (operation, request) => {
    const { access } = operation;
    if (access.kind === 'public') return null;
    const [key, authorization] = [request.headers['x-api-key']?.toString(), request.headers.authorization];
    if (key !== undefined && authorization !== undefined) fail(400, 'Send either X-API-Key or Authorization, not both');
    if (key !== undefined) return authorizeKey(services, operation, request, key);
    if (authorization === undefined && access.kind === 'optional') return null;

    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? fail(401, 'Unauthorized');
    const person = await authenticateSession(services, token);
    if (access.kind === 'person') return person;
    if (access.kind === 'operator') return person.isOperator ? person : fail(403, 'Only the operator may do this');
    return authorizeMember(services, person, access.permission, chosenWorkspace(request));
  };

async function authorizeKey(
  services: Services,
  operation: Operation,
  request: IncomingMessage,
  key: string,
): Promise<KeyCaller> {
  const { access } = operation;
  const row = await authenticateKey(services, key);
  if ((chosenWorkspace(request) ?? row.workspace_id) !== row.workspace_id)
    fail(403, 'The key belongs to another workspace');
  const required = requiredScope(operation.method, operation.path);
  const forPeople = access.kind === 'operator' || 'sessionOnly' in access || (access.kind === 'person' && !access.keys);
  if (forPeople) lacks('permission' in access ? access.permission : required, 'api_key');
  if (!scopesOf(row).includes(required)) {
    fail(403, { code: 'insufficient_scope', message: `The key lacks the scope ${required}`, required });
  }
  return { userId: null, keyId: row.id, workspaceId: row.workspace_id, role: 'api_key' };
}

const membershipsOf = prepared((db, { userId }: { userId: string }) =>
  db.selectFrom('members').select(['workspace_id', 'role']).where('user_id', '=', userId),
);

async function authorizeMember(
  { db }: Services,
  person: PersonCaller,
  permission: Permission,
  chosen: string | undefined,
): Promise<MemberCaller> {
  const memberships = (await membershipsOf(db.read, person)).filter(
    (row) => (chosen ?? row.workspace_id) === row.workspace_id,
  );
  if (memberships.length > 1)
    fail(400, { code: 'workspace_required', message: 'Choose a workspace with X-Workspace-Id' });
  const { workspace_id, role } = memberships[0] ?? fail(403, 'You are not a member of this workspace');
  if (!rolePermissions[role].includes(permission)) lacks(permission, role);
  return { ...person, workspaceId: workspace_id, role };
}
