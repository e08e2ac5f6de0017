import type { ByteSource, StagedBlob, StageOptions } from '../../platform/blobs/index.js';
import type { Services } from '../feature.js';

/** The one way that a workspace's bytes are staged. `workspaceId` is null for an anonymous caller's. */
export function stageUpload(
  services: Services,
  _workspaceId: string | null,
  source: ByteSource,
  options: StageOptions = {},
): Promise<StagedBlob> {
  return services.blobs.stage(source, options);
}
