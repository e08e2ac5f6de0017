import type { FocalPoint } from '../../../../contract/delivery.js';
import { fail } from '../../../http/errors.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import { getFile, setFocalPoint } from '../../library/files/index.js';
import { roundFocalPoint } from './plan-transform.js';

export function parseFocalPoint(point: FocalPoint): FocalPoint {
  if ([point.x, point.y].some((value) => value < 0 || value > 1)) fail(422, 'x and y must be between 0 and 1');
  return roundFocalPoint(point);
}

/** Null centres cover crops again. */
export function saveFocalPoint(
  services: Services,
  by: WorkspaceActor,
  assetId: string,
  point: FocalPoint | null,
): Promise<void> {
  return services.db.write(async (tx) => {
    const file = await getFile(tx, by.workspaceId, assetId);
    await setFocalPoint(tx, file, point);
    const action = point ? 'asset.focal_point_set' : 'asset.focal_point_clear';
    await recordAudit(services, tx, by, { action, asset: file, metadata: { ...point } });
  });
}
