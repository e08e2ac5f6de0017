import { z } from 'zod';
import { access } from './access.js';
import { branding, collection, portalItem } from './collections.js';
import { queryBoolean } from './common.js';
import { operation } from './operation.js';

const portalBranding = branding.extend({
  name: z.string(),
  primaryColor: z.string(),
  accentColor: z.string(),
  showServiceBranding: z.boolean(),
});
export type PortalBranding = z.output<typeof portalBranding>;

const portal = collection.extend({ branding: portalBranding, items: z.array(portalItem) });
export type Portal = z.output<typeof portal>;

const visit = z.object({ access: z.string().optional().describe('The access token of a password collection') });

const path = '/api/public/collections/{slug}';
const closed = { 404: 'There is no such collection, or it is private.', 410: 'The collection has expired.' };
const locked = { ...closed, 401: '`collection_password_required`.' };
const deliveryErrors = {
  ...locked,
  429: "The visitor's rate or the workspace's delivery allowance is used up.",
  451: "The workspace's country policy refuses the visitor.",
};
const itemErrors = {
  ...deliveryErrors,
  404: 'There is no such collection or item, or it is not public.',
  409: 'The revision has not passed scanning.',
};
const itemAnswer = 'Redirects to a five-minute URL. An encrypted file is sent at once instead, and takes `Range`.';

export const portalOperations = {
  unlockPortal: operation({
    method: 'POST',
    path: `${path}/unlock`,
    summary: "Exchange a collection's password for an access token",
    access: access.public,
    body: z.object({ password: z.string() }),
    response: z.object({ accessToken: z.string(), expiresIn: z.int() }),
    errors: { ...closed, 401: 'The password is wrong.', 429: 'There have been too many attempts.' },
  }),
  getPortal: operation({
    method: 'GET',
    path,
    summary: 'Read a collection as its visitors see it',
    access: access.public,
    query: visit.extend({ count: queryBoolean.default(true).describe('Whether this counts as a view') }),
    response: portal,
    errors: locked,
  }),
  previewPortalItem: operation({
    method: 'GET',
    path: `${path}/items/{item_id}/preview`,
    summary: 'Show an item',
    description: itemAnswer,
    access: access.public,
    query: visit.extend({
      thumbnail: queryBoolean.default(false).describe('A WebP up to 480 pixels wide, always by redirect'),
      stream: queryBoolean.default(false).describe("A video's HLS master playlist, always by redirect"),
      redirect: queryBoolean.default(false).describe('Redirects for an encrypted file too'),
    }),
    status: 307,
    errors: {
      ...itemErrors,
      413: 'The file is too large for a thumbnail.',
      415: 'Only pictures, PDFs and videos have thumbnails.',
    },
  }),
  downloadPortalItem: operation({
    method: 'GET',
    path: `${path}/items/{item_id}/download`,
    summary: 'Download an item',
    description: itemAnswer,
    access: access.public,
    query: visit,
    status: 307,
    errors: itemErrors,
  }),
  downloadPortalArchive: operation({
    method: 'GET',
    path: `${path}/archive`,
    summary: 'Download every item as one ZIP',
    access: access.public,
    query: visit,
    produces: 'application/zip',
    errors: { ...deliveryErrors, 422: '`pdf_sanitize_failed`, or a picture that its `public_preset` cannot render.' },
  }),
};
