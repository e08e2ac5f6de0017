import { deliveryOperations as operations } from '../../../../contract/delivery.js';
import { fail } from '../../../http/errors.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { getFile, getRevision, isClean } from '../../library/files/index.js';
import { purgeVariants } from '../renditions/index.js';
import { findSource, requireServable } from './find-source.js';
import { parseFocalPoint, saveFocalPoint } from './focal-point.js';
import { deletePreset, listPresets, savePreset } from './presets.js';
import { chooseTransform, previewLife, revisionUrlFor } from './temporary-links.js';
import { videoRoutes } from './video-routes.js';

export const deliveryRoutes = (services: Services): Route[] => [
  route(operations.previewFile, async ({ caller, params, query: { v, ...options } }) => {
    const file = await getFile(services.db.read, caller.workspaceId, params.asset_id);
    const revision = await getRevision(services.db.read, file, v);
    if (!isClean(revision.scan_status)) fail(409, 'Revision is not ready for preview');
    if (options.transform) {
      if (options.thumbnail) fail(400, 'transform cannot be combined with thumbnail');
      const source = (await findSource(services.db.read, file.id, revision.number)) ?? fail(404, 'Revision not found');
      await chooseTransform(services, requireServable(source), options.transform);
    }
    return { url: revisionUrlFor(services, revision, { audience: 'members', ...options }, previewLife) };
  }),
  route(operations.purgeVariants, async ({ caller, params }) => {
    await purgeVariants(services, caller, params.asset_id);
    return { purged: true };
  }),
  route(operations.getFocalPoint, async ({ caller, params }) => {
    const file = await getFile(services.db.read, caller.workspaceId, params.asset_id);
    return { x: file.focal_x, y: file.focal_y };
  }),
  route(operations.setFocalPoint, async ({ caller, params, body }) => {
    const point = parseFocalPoint(body);
    await saveFocalPoint(services, caller, params.asset_id, point);
    return point;
  }),
  route(operations.clearFocalPoint, ({ caller, params }) => saveFocalPoint(services, caller, params.asset_id, null)),
  route(operations.listTransformPresets, async ({ caller }) => ({
    items: await listPresets(services.db.read, caller.workspaceId),
  })),
  route(operations.saveTransformPreset, ({ caller, params, body }) => savePreset(services, caller, params.name, body)),
  route(operations.deleteTransformPreset, ({ caller, params }) => deletePreset(services, caller, params.name)),
  ...videoRoutes(services),
];
