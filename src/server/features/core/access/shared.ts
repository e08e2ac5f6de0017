import type { IncomingMessage } from 'node:http';
import { fail } from '../../../http/errors.js';

export function failMissingPermission(permission: string, role: string): never {
  const message = role === 'api_key' ? 'This route needs a signed-in person' : `The role ${role} may not do this`;
  return fail(403, { code: 'insufficient_workspace_permission', message, permission, role });
}

export const chosenWorkspace = (request: IncomingMessage): string | undefined =>
  request.headers['x-workspace-id']?.toString().toLowerCase() || undefined;
