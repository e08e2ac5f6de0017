import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  const isGone = (table: string, person: string) =>
    `not exists (select 1 from members where members.workspace_id = ${table}.workspace_id and user_id = ${table}.${person})`;
  await schema.run(
    'alter table invitations add column inviter_id bytetext',
    'alter table invitations add column mail_job_id bytetext',

    // Ids sort by time, and an invitation's audit entry was written right after it, under the workspace's lock.
    `update invitations set inviter_id = (
      select user_id from audit_entries
      where workspace_id = invitations.workspace_id and id > invitations.id and action = 'workspace.invitation_create'
      order by id limit 1
    )`,
    `update invitations set status = 'revoked'
      where status = 'pending' and inviter_id is not null and ${isGone('invitations', 'inviter_id')}`,

    // When the membership ended is not known, so the key's last sign of life stands for it.
    `update s3_keys set revoked_at = coalesce(last_used_at, created_at)
      where revoked_at is null and ${isGone('s3_keys', 'user_id')}`,
  );
}
