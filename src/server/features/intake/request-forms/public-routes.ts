import type { IncomingMessage } from 'node:http';
import { unlimited } from '../../../../contract/plans.js';
import { publicFormOperations as operations } from '../../../../contract/public-forms.js';
import { requireRate } from '../../../http/rate-limit.js';
import { type Route, route } from '../../../http/route.js';
import { hour, minute } from '../../../platform/clock.js';
import { planOf, plansOf } from '../../core/plans/index.js';
import { findWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { checkFiles, confirmUpload, startUpload } from './receive-files.js';
import { findByToken, finishSubmission, readByToken, readSubmission, startSubmission } from './submissions.js';

const rates = {
  read: { figure: 'formReadsPerMinute', window: minute },
  start: { figure: 'formStartsPerHour', window: hour },
  upload: { figure: 'formUploadsPerHour', window: hour },
  confirm: { figure: 'formUploadsPerHour', window: hour },
  finish: { figure: 'formFinishesPerHour', window: hour },
} as const;

export function publicFormRoutes(services: Services): Route[] {
  const { db, limiter, clients } = services;

  /** By the plan of the form's workspace. A token that names no form gets the smallest plan's limits. */
  async function count(step: keyof typeof rates, request: IncomingMessage, token: string): Promise<void> {
    const form = await findByToken(db.read, token);
    const workspace = form && (await findWorkspace(db.read, form.workspace_id));
    const { figure, window } = rates[step];
    const limit = (workspace ? planOf(services, workspace) : plansOf(services).hobby)[figure];
    if (limit >= unlimited) return;
    requireRate(await limiter.hit({ name: `form-${step}`, limit, window }, clients.subjectOf(request)));
  }

  return [
    route(operations.getPublicForm, async ({ request, params }) => {
      await count('read', request, params.token);
      return readByToken(services, params.token);
    }),
    route(operations.checkFormFiles, async ({ request, params, body }) => {
      await count('read', request, params.token);
      return checkFiles(services, params.token, body.files);
    }),
    route(operations.getFormSubmission, async ({ request, params }) => {
      await count('read', request, params.token);
      return readSubmission(services, params);
    }),
    route(operations.startFormSubmission, async ({ request, params, body }) => {
      await count('start', request, params.token);
      return db.write((tx) => startSubmission(services, tx, params.token, body));
    }),
    route(operations.startFormUpload, async ({ request, params, body }) => {
      await count('upload', request, params.token);
      return startUpload(services, params, body);
    }),
    route(operations.confirmFormUpload, async ({ request, params, body }) => {
      await count('confirm', request, params.token);
      await confirmUpload(services, params, body.fileId);
      return { complete: true };
    }),
    route(operations.finishFormSubmission, async ({ request, params }) => {
      await count('finish', request, params.token);
      await db.write((tx) => finishSubmission(services, tx, params));
      return { complete: true };
    }),
  ];
}
