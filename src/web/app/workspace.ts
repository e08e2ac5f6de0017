import { useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { Permission } from '../../contract/access.js';
import type { Me } from '../../contract/accounts.js';
import type { BucketSummary } from '../../contract/buckets.js';
import type { Workspace } from '../../contract/workspaces.js';
import { paginate } from '../../sdk/index.js';
import { client, useApi } from './session.js';

interface WorkspaceState {
  me: Me;
  workspace: Workspace;
  workspaces: Workspace[];
}

export const WorkspaceContext = createContext<WorkspaceState | null>(null);

const useStanding = () => use(WorkspaceContext) as WorkspaceState;
export const useMe = (): Me => useStanding().me;
export const useWorkspace = (): Workspace => useStanding().workspace;
export const useWorkspaces = (): Workspace[] => useStanding().workspaces;

/** A role's permission, or being the operator. */
export type Requirement = Permission | 'operator';

/** `const can = useCan()`, then `can('assets:write')`. */
export function useCan(): (need?: Requirement) => boolean {
  const { me, workspace } = useStanding();
  return (need) => {
    if (need === 'operator') return me.isOperator && !me.ssoWorkspaceId;
    return need === undefined || workspace.permissions.includes(need);
  };
}

/** Whether mail, scanning and encryption are on, among other things. */
export const useServerInfo = () => useApi('GET /api/server', {}, { staleTime: 60_000 });

/** Every bucket, by name. */
export function useBuckets() {
  return useQuery({
    queryKey: ['buckets'],
    staleTime: 10_000,
    async queryFn() {
      const limit = 100;
      const buckets: BucketSummary[] = [];
      const readPage = (cursor?: string) => client.request('GET /api/assets/', { query: { limit, cursor } });
      for await (const bucket of paginate(readPage, limit)) buckets.push(bucket);
      return buckets.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
    },
  });
}
