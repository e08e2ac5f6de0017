import type { Feature, Services } from '../../feature.js';
import { pruneEvents } from './prune-events.js';

export { describeEntry } from './describe-entry.js';
export { deleteSomeHistory, eventRetention } from './prune-events.js';
export { type AuditEntry, recordAudit, type WorkspaceActor } from './record-audit.js';
export { eventRecorded, recordEvent, type WorkspaceEvent } from './record-event.js';
export type { AuditRow, EventRow } from './tables.js';

export const events = (services: Services): Feature => ({ chores: [pruneEvents(services)] });
