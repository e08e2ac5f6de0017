import { widgetOperations as operations } from '../../../../contract/widgets.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { openCandidate } from '../candidates/index.js';
import { approveSubmission, rejectSubmission, reopenSubmission } from './decide.js';
import { createWidget, deleteWidget, updateWidget } from './manage-widgets.js';
import { getSubmission, listSubmissions, listWidgets } from './queries.js';

export function widgetRoutes(services: Services): Route[] {
  const { db, clock } = services;
  return [
    route(operations.createWidget, ({ caller, body }) => db.write((tx) => createWidget(services, tx, caller, body))),
    route(operations.listWidgets, ({ caller }) => listWidgets(db.read, caller.workspaceId)),
    route(operations.updateWidget, ({ caller, params, body }) =>
      db.write((tx) => updateWidget(services, tx, caller, params.widget_id, body)),
    ),
    route(operations.deleteWidget, ({ caller, params }) =>
      db.write((tx) => deleteWidget(services, tx, caller, params.widget_id)),
    ),
    route(operations.listWidgetSubmissions, ({ caller }) => listSubmissions(db.read, caller.workspaceId, clock.now())),
    route(operations.downloadWidgetSubmission, async ({ caller, params }) => {
      const { slot_id } = await getSubmission(db.read, caller.workspaceId, params.submission_id, clock.now());
      const { preview, downloadUrl } = await openCandidate(services, slot_id);
      return { url: downloadUrl, previewUrl: preview.url, filename: preview.filename, contentType: preview.mime };
    }),
    route(operations.approveWidgetSubmission, async ({ caller, params, body }) => ({
      status: 'approved' as const,
      assetId: await approveSubmission(services, caller, params.submission_id, body),
    })),
    route(operations.reopenWidgetSubmission, async ({ caller, params }) => {
      await reopenSubmission(services, caller, params.submission_id);
      return { status: 'awaiting_approval' as const };
    }),
    route(operations.rejectWidgetSubmission, async ({ caller, params }) => {
      await db.write((tx) => rejectSubmission(services, tx, caller, params.submission_id));
      return { status: 'rejected' as const };
    }),
  ];
}
