import { requestFormOperations as operations } from '../../../../contract/request-forms.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { openCandidate } from '../candidates/index.js';
import { decideFile } from './decide.js';
import { createForm, revokeForm, rotateForm, updateForm } from './manage-forms.js';
import { getFormFile, listForms, listSubmissions } from './queries.js';

export function requestFormRoutes(services: Services): Route[] {
  const { db } = services;
  const open = async (workspaceId: string, id: string) =>
    openCandidate(services, (await getFormFile(db.read, workspaceId, id)).slot_id);
  return [
    route(operations.createRequestForm, ({ caller, body }) => db.write((tx) => createForm(services, tx, caller, body))),
    route(operations.listRequestForms, ({ caller }) => listForms(services, caller.workspaceId)),
    route(operations.updateRequestForm, ({ caller, params, body }) =>
      db.write((tx) => updateForm(services, tx, caller, params.form_id, body)),
    ),
    route(operations.rotateRequestForm, ({ caller, params }) =>
      db.write((tx) => rotateForm(services, tx, caller, params.form_id)),
    ),
    route(operations.revokeRequestForm, async ({ caller, params }) => {
      await db.write((tx) => revokeForm(services, tx, caller, params.form_id));
      return { revoked: true };
    }),
    route(operations.listFormSubmissions, ({ caller }) => listSubmissions(db.read, caller.workspaceId)),
    route(
      operations.previewFormFile,
      async ({ caller, params }) => (await open(caller.workspaceId, params.file_id)).preview,
    ),
    route(operations.downloadFormFile, async ({ caller, params }) => ({
      url: (await open(caller.workspaceId, params.file_id)).downloadUrl,
    })),
    route(operations.decideFormFile, ({ caller, params, body }) => decideFile(services, caller, params.file_id, body)),
  ];
}
