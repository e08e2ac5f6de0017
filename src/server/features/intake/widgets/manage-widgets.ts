import { randomBytes } from 'node:crypto';
import type { Widget, WidgetInput } from '../../../../contract/widgets.js';
import { insertRow, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { requireBelowLimit } from '../../core/plans/index.js';
import { lockWorkspace, type WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { releaseSlot } from '../../library/uploads/index.js';
import type { Locked } from '../../locked.js';
import { getWidget, toWidget } from './queries.js';
import { readWidgetInput } from './read-input.js';
import type { WidgetRow } from './tables.js';

const audit = (services: Services, tx: Tx, by: WorkspaceActor, widget: WidgetRow, verb: string) =>
  recordAudit(services, tx, by, {
    action: `widget.${verb}`,
    metadata: { widgetId: widget.id, name: widget.name, approvalMode: widget.approval_mode },
  });

async function requireOneMoreActive(services: Services, tx: Tx, workspace: Locked<WorkspaceRow>): Promise<void> {
  const { active } = await tx
    .selectFrom('widgets')
    .select(tx.fn.countAll<number>().as('active'))
    .where('workspace_id', '=', workspace.id)
    .where('is_active', '=', 1)
    .executeTakeFirstOrThrow();
  requireBelowLimit(services, workspace, 'widgets', active);
}

export async function createWidget(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  input: WidgetInput,
): Promise<Widget> {
  const { workspace } = await lockWorkspace(tx, by.workspaceId);
  const columns = await readWidgetInput(services, tx, workspace, input);
  if (input.active) await requireOneMoreActive(services, tx, workspace);
  const public_key = `wdg_${randomBytes(16).toString('hex')}`;
  const widget = { ...columns, id: newId(), public_key, created_at: columns.updated_at };
  await insertRow(tx, 'widgets', widget);
  await audit(services, tx, by, widget, 'create');
  return toWidget(widget);
}

export async function updateWidget(services: Services, tx: Tx, by: WorkspaceActor, id: string, input: WidgetInput) {
  const { workspace } = await lockWorkspace(tx, by.workspaceId);
  const before = await getWidget(tx, workspace.id, id);
  const columns = await readWidgetInput(services, tx, workspace, input);
  if (input.active && !before.is_active) await requireOneMoreActive(services, tx, workspace);
  await tx.updateTable('widgets').set(columns).where('id', '=', before.id).execute();
  const widget = { ...before, ...columns };
  if (widget.name !== before.name) {
    await tx
      .updateTable('widget_submissions')
      .set({ widget_name: widget.name })
      .where('widget_id', '=', widget.id)
      .execute();
  }
  await audit(services, tx, by, widget, 'update');
  return toWidget(widget);
}

/** Decided and failed submissions stay as history, without their bytes. */
export async function deleteWidget(services: Services, tx: Tx, by: WorkspaceActor, id: string): Promise<void> {
  await lockWorkspace(tx, by.workspaceId);
  const widget = await getWidget(tx, by.workspaceId, id);
  const undecided = await tx
    .deleteFrom('widget_submissions')
    .where('widget_id', '=', widget.id)
    .where('status', 'in', ['uploading', 'awaiting_approval'])
    .returning('slot_id')
    .execute();
  const failed = await tx
    .selectFrom('widget_submissions')
    .select('slot_id')
    .where('widget_id', '=', widget.id)
    .where('slot_id', 'is not', null)
    .execute();
  for (const { slot_id } of [...undecided, ...failed]) await releaseSlot(tx, slot_id);
  await tx.updateTable('widget_submissions').set({ slot_id: null }).where('widget_id', '=', widget.id).execute();
  await tx.deleteFrom('widgets').where('id', '=', widget.id).execute();
  await audit(services, tx, by, widget, 'delete');
}

/** Stops widgets from adding to a collection that is being deleted. */
export async function detachCollection(tx: Tx, workspaceId: string, collectionId: string): Promise<void> {
  await tx
    .updateTable('widgets')
    .set({ collection_id: null })
    .where('workspace_id', '=', workspaceId)
    .where('collection_id', '=', collectionId)
    .execute();
}
