import type { FileStat, Visibility } from '../../../../contract/files.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getFile } from './queries.js';
import { applyRename } from './rename-file.js';
import { applyVisibility } from './set-visibility.js';
import { statFile } from './stat-file.js';

/** Changes all that is given, or nothing. */
export function changeFile(
  services: Services,
  by: WorkspaceActor,
  assetId: string,
  { key, visibility }: { key?: string | undefined; visibility?: Visibility | undefined },
): Promise<FileStat> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const found = await getFile(tx, by.workspaceId, assetId, 'Not found');
    const file = key === undefined ? found : await applyRename(services, tx, by, found, key);
    if (visibility !== undefined) await applyVisibility(services, tx, by, file, visibility);
    return statFile(tx, by.workspaceId, file.id);
  });
}
