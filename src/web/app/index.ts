// What a signed-in screen needs. Public pages use lib/anonymous instead.
export { pageContext } from '../lib/context.js';
export { refresh, useAction } from '../lib/queries.js';
export * from './bucket-badges.js';
export type * from './extensions.js';
export * from './file-preview.js';
export * from './newest-revisions.js';
export * from './paths.js';
export * from './pickers.js';
export * from './plan-names.js';
export { client, clientForLongWork, mutate, setSession, signOut, switchWorkspace, useApi } from './session.js';
export * from './use-start.js';
export * from './visibility-badge.js';
export {
  type Requirement,
  useBucketNames,
  useBuckets,
  useCan,
  useMayDestroy,
  useMe,
  useServerInfo,
  useWorkspace,
  useWorkspaces,
} from './workspace.js';
