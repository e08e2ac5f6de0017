import { startsWith, type Tx } from '../../../platform/db/index.js';
import { type Listener, on } from '../../../platform/hooks.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import {
  type FolderTaskRow,
  folderExists,
  folderTaskBegun,
  markFolder,
  revisionsNeeded,
  transferOf,
} from '../../library/files/index.js';

/**
 * The shares in and below a folder go where it goes. One whose folder would land on the root or on a folder that
 * exists ends instead: its visitors were never meant to see what is there.
 */
async function followFolder({ clock }: Services, tx: Tx, task: FolderTaskRow): Promise<void> {
  const { from_path, to_path } = task;
  const bucket_id = transferOf(task)?.bucketId ?? task.bucket_id;
  const shared = await tx
    .selectFrom('shares')
    .select(['id', 'path'])
    .$narrowType<{ path: string }>()
    .where('bucket_id', '=', task.bucket_id)
    .where(startsWith('path', from_path))
    .where('is_ended', '=', 0)
    .execute();

  const followed = new Set<string>();
  for (const share of shared) {
    const path = to_path === null ? '' : to_path + share.path.slice(from_path.length);
    const follows = path !== '' && !(await folderExists(tx, bucket_id, path));
    if (follows) followed.add(path);
    await tx
      .updateTable('shares')
      .set(follows ? { bucket_id, path } : { is_ended: 1 })
      .where('id', '=', share.id)
      .execute();
  }
  // Made only now, or one share's new folder would look to the next like a folder that was there before.
  const { locked } = await lockWorkspace(tx, task.workspace_id);
  for (const path of followed) await markFolder(locked, bucket_id, path, clock.now());
}

export const shareListeners = (services: Services): Listener[] => [
  on(folderTaskBegun, (tx, { task }) => followFolder(services, tx, task)),

  on(revisionsNeeded, async (tx, { fileId }) => {
    const pins = await tx
      .selectFrom('shares')
      .select('revision_number')
      .where('file_id', '=', fileId)
      .where('revoked_at', 'is', null)
      .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', services.clock.now()))
      .execute();
    return pins.flatMap(({ revision_number: number }) =>
      number === null ? [] : [{ number, reason: 'a share is pinned to it' }],
    );
  }),
];
