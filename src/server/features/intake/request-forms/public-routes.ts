import type { IncomingMessage } from 'node:http';
import { publicFormOperations as operations } from '../../../../contract/public-forms.js';
import { requireRate } from '../../../http/rate-limit.js';
import { type Route, route } from '../../../http/route.js';
import { hour, minute } from '../../../platform/clock.js';
import type { RateRule } from '../../../platform/rate-limits/index.js';
import type { Services } from '../../feature.js';
import { confirmUpload, startUpload } from './receive-files.js';
import { finishSubmission, readByToken, startSubmission } from './submissions.js';

const rates = {
  read: { name: 'form-read', limit: 120, window: minute },
  start: { name: 'form-start', limit: 20, window: hour },
  upload: { name: 'form-upload', limit: 60, window: hour },
  confirm: { name: 'form-confirm', limit: 60, window: hour },
  finish: { name: 'form-finish', limit: 30, window: hour },
};

export function publicFormRoutes(services: Services): Route[] {
  const { db, limiter, clients } = services;
  const count = async (rule: RateRule, request: IncomingMessage) =>
    requireRate(await limiter.hit(rule, clients.subjectOf(request)));
  return [
    route(operations.getPublicForm, async ({ request, params }) => {
      await count(rates.read, request);
      return readByToken(services, params.token);
    }),
    route(operations.startFormSubmission, async ({ request, params, body }) => {
      await count(rates.start, request);
      return db.write((tx) => startSubmission(services, tx, params.token, body));
    }),
    route(operations.startFormUpload, async ({ request, params, body }) => {
      await count(rates.upload, request);
      return startUpload(services, params, body);
    }),
    route(operations.confirmFormUpload, async ({ request, params, body }) => {
      await count(rates.confirm, request);
      await confirmUpload(services, params, body.fileId);
      return { complete: true };
    }),
    route(operations.finishFormSubmission, async ({ request, params }) => {
      await count(rates.finish, request);
      await db.write((tx) => finishSubmission(services, tx, params));
      return { complete: true };
    }),
  ];
}
