import type { ImageParameters, TransformPreset } from '../../../../contract/delivery.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail, validationError } from '../../../http/errors.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { makesVariant, parseImageParameters } from './image-parameters.js';
import type { PresetRow } from './tables.js';

const maxPresets = 200;
const validName = /^[\w-]{1,64}$/;

const toPreset = (row: PresetRow): TransformPreset => ({
  name: row.name,
  params: JSON.parse(row.params),
  createdAt: formatTimestamp(row.created_at),
  updatedAt: formatTimestamp(row.updated_at),
});

const selectParams = prepared((db, { workspaceId, name }: { workspaceId: string; name: string }) =>
  db.selectFrom('transform_presets').select('params').where('workspace_id', '=', workspaceId).where('name', '=', name),
);

export async function presetParameters(db: Reader, workspaceId: string, name: string): Promise<ImageParameters> {
  const [preset] = validName.test(name) ? await selectParams(db, { workspaceId, name }) : [];
  return preset ? JSON.parse(preset.params) : fail(400, `Unknown preset: ${name}`);
}

export async function listPresets(db: Reader, workspaceId: string): Promise<TransformPreset[]> {
  const query = db.selectFrom('transform_presets').selectAll().where('workspace_id', '=', workspaceId);
  return (await query.orderBy('name').execute()).map(toPreset);
}

export function savePreset(
  services: Services,
  by: WorkspaceActor,
  name: string,
  body: Record<string, unknown>,
): Promise<TransformPreset> {
  if (!validName.test(name))
    throw validationError('path.name: must be 1 to 64 letters, digits, hyphens or underscores');
  const parameters = parseImageParameters(Object.entries(body).map(([key, value]) => [key, String(value)]));
  if (!makesVariant(parameters)) fail(400, 'A preset needs w, h, fm or a dpr other than 1');
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const others = (await listPresets(tx, by.workspaceId)).filter((preset) => preset.name !== name);
    if (others.length >= maxPresets) fail(409, `A workspace can have ${maxPresets} presets`);
    const change = { params: JSON.stringify(parameters), updated_at: services.clock.now() };
    const row = await tx
      .insertInto('transform_presets')
      .values({ workspace_id: by.workspaceId, name, created_at: change.updated_at, ...change })
      .onConflict((conflict) => conflict.columns(['workspace_id', 'name']).doUpdateSet(change))
      .returningAll()
      .executeTakeFirstOrThrow();
    await recordAudit(services, tx, by, {
      action: 'workspace.transform_preset_save',
      metadata: { name, params: parameters },
    });
    return toPreset(row);
  });
}

export function deletePreset(services: Services, by: WorkspaceActor, name: string): Promise<void> {
  return services.db.write(async (tx) => {
    const named = tx
      .deleteFrom('transform_presets')
      .where('workspace_id', '=', by.workspaceId)
      .where('name', '=', name);
    if (!validName.test(name) || !(await named.returning('name').executeTakeFirst())) fail(404, 'Preset not found');
    await recordAudit(services, tx, by, { action: 'workspace.transform_preset_delete', metadata: { name } });
  });
}
