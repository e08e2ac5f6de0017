// What a signed-in screen needs. Public pages use lib/anonymous instead.
export { pageContext } from '../lib/context.js';
export { refresh, useAction } from '../lib/queries.js';
export type * from './extensions.js';
export * from './file-preview.js';
export * from './newest-revisions.js';
export * from './paths.js';
export * from './pickers.js';
export * from './plan-names.js';
export * from './s3-open-badge.js';
export { client, clientForLongWork, mutate, setSession, signOut, switchWorkspace, useApi } from './session.js';
export * from './visibility-badge.js';
export {
  type Requirement,
  useBuckets,
  useCan,
  useMe,
  useServerInfo,
  useWorkspace,
  useWorkspaces,
} from './workspace.js';
