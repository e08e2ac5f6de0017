import type { ByteSource, StagedBlob, StageOptions } from '../../../platform/blobs/index.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';

/**
 * The one way that a workspace's bytes are staged: encrypted from the first byte if it asks for that.
 * `workspaceId` is null for an anonymous caller's.
 */
export async function stageUpload(
  services: Services,
  workspaceId: string | null,
  source: ByteSource,
  options: StageOptions = {},
): Promise<StagedBlob> {
  const workspace = workspaceId === null ? undefined : await getWorkspace(services.db.read, workspaceId);
  return services.blobs.stage(source, { ...options, encrypt: options.encrypt || workspace?.encryption_enabled === 1 });
}
