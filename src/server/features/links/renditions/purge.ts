import { setImmediate } from 'node:timers/promises';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getAsset } from '../signed-links/index.js';

const filesPerStep = 20;
const pictureKinds = ['variant', 'preset', 'still'] as const;

/** Forgets the pictures made from every revision of a file, or of every file in a bucket. */
export async function purgeVariants(services: Services, by: WorkspaceActor, assetId: string): Promise<void> {
  const { db } = services;
  const asset = await getAsset(db.read, by.workspaceId, assetId);
  const withVariants = db.read
    .selectFrom('renditions')
    .innerJoin('files', 'files.id', 'renditions.file_id')
    .select('file_id')
    .distinct()
    .where('renditions.workspace_id', '=', by.workspaceId)
    .where(asset.kind === 'file' ? 'renditions.file_id' : 'files.bucket_id', '=', asset.id);
  const files = await (asset.kind === 'file' ? withVariants.execute() : db.report(withVariants));
  while (files.length > 0) {
    const ids = files.splice(-filesPerStep).map((file) => file.file_id);
    await writeLocked(db, by.workspaceId, async (tx) => {
      await tx
        .deleteFrom('renditions')
        .where('workspace_id', '=', by.workspaceId)
        .where('file_id', 'in', ids)
        .where('kind', 'in', pictureKinds)
        .execute();
    });
    await setImmediate();
  }
  await db.write((tx) => recordAudit(services, tx, by, { action: 'asset.purge', asset }));
}
