export { createWorkspace } from './create-workspace.js';
export { findWorkspace, getWorkspace, lockWorkspace, settingsOf } from './queries.js';
export type { MemberRow, WorkspaceRow } from './tables.js';
