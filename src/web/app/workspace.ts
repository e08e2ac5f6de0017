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

/** A name that several buckets share is followed by the bucket's slug, or by its place among them in age. */
function withDistinctNames(buckets: BucketSummary[]): BucketSummary[] {
  const idsByName = new Map<string, string[]>();
  for (const { id, name } of buckets.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt)))
    idsByName.set(name, [...(idsByName.get(name) ?? []), id]);
  return buckets.map((bucket) => {
    const ids = idsByName.get(bucket.name) ?? [];
    return ids.length > 1
      ? { ...bucket, name: `${bucket.name} (${bucket.slug ?? ids.indexOf(bucket.id) + 1})` }
      : bucket;
  });
}

/** Every bucket, by name. The names are for showing: no two are the same. */
export function useBuckets() {
  return useQuery({
    queryKey: ['buckets'],
    staleTime: 10_000,
    async queryFn() {
      const limit = 100;
      const buckets: BucketSummary[] = [];
      const readPage = (cursor?: string) => client.request('GET /api/assets/', { query: { limit, cursor } });
      for await (const bucket of paginate(readPage, limit)) buckets.push(bucket);
      return withDistinctNames(buckets).sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
    },
  });
}

/** `const nameOf = useBucketNames()`, then `nameOf(file)` for whatever the API lists with its bucket. */
export function useBucketNames(): (item: { bucketId: string; bucketName: string }) => string {
  const buckets = useBuckets().data;
  return ({ bucketId, bucketName }) => buckets?.find(({ id }) => id === bucketId)?.name ?? bucketName;
}

/** Whether the person may do in a bucket what cannot be undone. A protected one keeps that for owners and admins. */
export function useMayDestroy(): (bucketId: string) => boolean {
  const can = useCan();
  const buckets = useBuckets().data;
  return (bucketId) =>
    can(buckets?.find(({ id }) => id === bucketId)?.isProtected === false ? 'assets:write' : 'workspace:admin');
}
