export const scopes = ['assets:read', 'assets:write', 'analytics:read', 'workspace:read', 'workspace:admin'] as const;
export type Scope = (typeof scopes)[number];

export const roles = ['owner', 'admin', 'member', 'viewer'] as const;
export type Role = (typeof roles)[number];

export type Permission = Scope | 'conversions:run' | 'billing:manage' | 'workspace:own';

const viewer: Permission[] = ['analytics:read', 'assets:read', 'workspace:read'];
const member: Permission[] = [...viewer, 'assets:write', 'conversions:run'];
const admin: Permission[] = [...member, 'workspace:admin'];
const owner: Permission[] = [...admin, 'billing:manage', 'workspace:own'];

export const rolePermissions: Record<Role, readonly Permission[]> = {
  viewer: viewer.sort(),
  member: member.sort(),
  admin: admin.sort(),
  owner: owner.sort(),
};

/** Who may call a route. `permission` binds a person's role; a key is bound by the operation's `scope`. */
export type Access =
  /** No credential is read. Any token in the URL is the handler's to check. */
  | { readonly kind: 'public' }
  /** A signed-in person, outside any workspace. With `keys`, an API key may call too. */
  | { readonly kind: 'person'; readonly keys?: true }
  /** The operator, from a password session. */
  | { readonly kind: 'operator' }
  /** A member or a key of one workspace. */
  | { readonly kind: 'workspace'; readonly permission: Permission; readonly sessionOnly?: true }
  /** As `workspace` where a credential is sent; anonymous otherwise. */
  | { readonly kind: 'optional'; readonly permission: Permission };

export const access = {
  public: { kind: 'public' },
  person: { kind: 'person' },
  personOrKey: { kind: 'person', keys: true },
  operator: { kind: 'operator' },
  readAssets: { kind: 'workspace', permission: 'assets:read' },
  writeAssets: { kind: 'workspace', permission: 'assets:write' },
  readAnalytics: { kind: 'workspace', permission: 'analytics:read' },
  readWorkspace: { kind: 'workspace', permission: 'workspace:read' },
  administer: { kind: 'workspace', permission: 'workspace:admin' },
  memberSession: { kind: 'workspace', permission: 'workspace:read', sessionOnly: true },
  adminSession: { kind: 'workspace', permission: 'workspace:admin', sessionOnly: true },
  ownerSession: { kind: 'workspace', permission: 'workspace:own', sessionOnly: true },
} as const satisfies Record<string, Access>;

export const isRead = (method: string): boolean => method === 'GET' || method === 'HEAD' || method === 'OPTIONS';
