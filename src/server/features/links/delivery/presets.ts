import type { PresetParameters, TransformPreset } from '../../../../contract/delivery.js';
import type { ImageParameters } from '../../../../contract/image-parameters.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail, validationError } from '../../../http/errors.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { on } from '../../../platform/hooks.js';
import { maxSide } from '../../../platform/images/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsChanging, bucketSettingsOf } from '../../library/buckets/index.js';
import { makesVariant, readImageParameters, requireConsistent } from './image-parameters.js';
import { integer } from './parameter-values.js';
import type { PresetRow } from './tables.js';
import { findMark } from './watermarks.js';

const maxPresets = 200;
const maxWidths = 20;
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

export async function presetParameters(db: Reader, workspaceId: string, name: string): Promise<PresetParameters> {
  const [preset] = validName.test(name) ? await selectParams(db, { workspaceId, name }) : [];
  return preset ? JSON.parse(preset.params) : fail(400, `Unknown preset: ${name}`);
}

export async function listPresets(db: Reader, workspaceId: string): Promise<TransformPreset[]> {
  const query = db.selectFrom('transform_presets').selectAll().where('workspace_id', '=', workspaceId);
  return (await query.orderBy('name').execute()).map(toPreset);
}

/** A preset at one of its `widths`, in the shape that it has. Without a side of its own, it takes the largest. */
export function atWidth({ widths, ...parameters }: PresetParameters, chosen?: number): ImageParameters {
  const { w, h } = parameters;
  const width = chosen ?? (w || h ? undefined : widths?.at(-1));
  if (width === undefined) return parameters;
  return { ...parameters, w: width, ...(w && h && { h: Math.max(1, Math.round((h * width) / w)) }) };
}

function parsePreset({ widths: listed, ...body }: Record<string, unknown>): PresetParameters {
  const preset: PresetParameters = readImageParameters(
    Object.entries(body).map(([key, value]) => [key, String(value)]),
  );
  if (listed !== undefined) {
    const widths = String(listed)
      .split(',')
      .map((width) => integer(1, maxSide)(width.trim(), 'Each of widths'));
    if (widths.length > maxWidths) fail(400, `A preset can list ${maxWidths} widths`);
    preset.widths = [...new Set(widths)].sort((a, b) => a - b);
  }
  for (const width of [undefined, ...(preset.widths ?? [])]) {
    const { h = 0 } = requireConsistent(atWidth(preset, width));
    if (h > maxSide) fail(400, `At the width ${width}, h would be over ${maxSide}`);
  }
  return makesVariant(atWidth(preset)) ? preset : fail(400, 'A preset needs a size, a format or an operation');
}

export function savePreset(
  services: Services,
  by: WorkspaceActor,
  name: string,
  body: Record<string, unknown>,
): Promise<TransformPreset> {
  if (!validName.test(name))
    throw validationError('path.name: must be 1 to 64 letters, digits, hyphens or underscores');
  const parameters = parsePreset(body);
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const use = { workspaceId: by.workspaceId, isInPreset: true };
    if (parameters.mark && !(await findMark(tx, parameters.mark, use))) {
      fail(400, 'mark must name a clean raster image of this workspace');
    }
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
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const buckets = await tx
      .selectFrom('buckets')
      .select(['name', 'settings'])
      .where('workspace_id', '=', by.workspaceId)
      .where('deleted_at', 'is', null)
      .execute();
    const user = buckets.find((bucket) => bucketSettingsOf(bucket).public_preset === name);
    if (user) fail(409, `The bucket “${user.name}” serves its pictures through this preset`);
    const named = tx
      .deleteFrom('transform_presets')
      .where('workspace_id', '=', by.workspaceId)
      .where('name', '=', name);
    if (!validName.test(name) || !(await named.returning('name').executeTakeFirst())) fail(404, 'Preset not found');
    await recordAudit(services, tx, by, { action: 'workspace.transform_preset_delete', metadata: { name } });
  });
}

/** Runs under the workspace's lock, as `deletePreset` does, so that a bucket never names a preset that is gone. */
export const requirePublicPreset = on(bucketSettingsChanging, async (tx, { bucket, changes }) => {
  if (changes.public_preset) await presetParameters(tx, bucket.workspace_id, changes.public_preset);
});
