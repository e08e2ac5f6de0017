import type { Actor } from '../../../http/caller.js';
import { insertRow, type Tx, toFlag } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';

export interface AuditEntry {
  /** Such as `asset.revision_promote`. */
  action: string;
  asset?: { id: string; name: string };
  /** The file that it is about, where `asset` is the file's bucket. */
  fileId?: string | undefined;
  success?: boolean;
  metadata?: Record<string, unknown>;
}

/** An actor and the workspace that they act in. A route's caller is one. */
export type WorkspaceActor = Actor & { workspaceId: string };

export async function recordAudit({ clock }: Services, tx: Tx, by: WorkspaceActor, entry: AuditEntry): Promise<void> {
  await insertRow(tx, 'audit_entries', {
    id: newId(),
    workspace_id: by.workspaceId,
    action: entry.action,
    asset_id: entry.asset?.id ?? null,
    asset_name: entry.asset?.name ?? null,
    file_id: entry.fileId ?? null,
    user_id: by.userId,
    key_id: by.keyId,
    success: toFlag(entry.success ?? true),
    metadata: JSON.stringify(entry.metadata ?? {}),
    created_at: clock.now(),
  });
}
