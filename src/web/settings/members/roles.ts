import type { GrantableRole } from '../../../contract/members.js';
import { useCan } from '../../app/index.js';

export const roleNames = { owner: 'Owner', admin: 'Admin', member: 'Member', viewer: 'Viewer' };

export const roleHints: Record<GrantableRole, string> = {
  admin: 'Also manages settings, keys, members and viewers.',
  member: 'Uploads, changes, shares and converts files.',
  viewer: 'Reads files and analytics, and changes nothing.',
};

/** The roles that you may give and take away, with their names. */
export function useManagedRoles(): Record<string, string> {
  const can = useCan();
  const { admin, member, viewer } = roleNames;
  if (can('workspace:own')) return { admin, member, viewer };
  return can('workspace:admin') ? { member, viewer } : {};
}
