export { type Acting, type AuditEntry, recordAudit } from './record-audit.js';
export { eventRecorded, recordEvent, type WorkspaceEvent } from './record-event.js';
export type { AuditRow, EventRow } from './tables.js';
