import { z } from 'zod';
import { access } from './access.js';
import { flag, id, items, timestamp } from './common.js';
import { mediaFacts } from './media-facts.js';
import { operation } from './operation.js';

const accessMode = z.enum(['private', 'public', 'password', 'expiring']);
export type AccessMode = z.output<typeof accessMode>;

export const branding = z.object({
  name: z.string().nullable(),
  logoUrl: z.string().nullable(),
  url: z.string().nullable(),
  primaryColor: z.string().nullable(),
  accentColor: z.string().nullable(),
  removeServiceBranding: z.boolean(),
});

export const collection = z.object({
  id,
  name: z.string(),
  description: z.string().nullable(),
  slug: z.string(),
  url: z.string().describe('The portal'),
  accessMode,
  hasPassword: z.boolean(),
  expiresAt: timestamp.nullable(),
  noindex: z.boolean(),
  viewCount: z.int(),
  downloadCount: z.int(),
  itemCount: z.int().nullable().describe('Null in the answer to an update'),
  createdAt: timestamp,
  updatedAt: timestamp,
  canCustomizeBranding: z.boolean(),
  branding,
});
export type Collection = z.output<typeof collection>;

export const portalItem = z.object({
  id,
  assetId: id,
  name: z.string(),
  position: z.int().describe('From 0'),
  version: z.int().describe('The pinned revision, or else the current one'),
  pinned: z.boolean(),
  mime: z.string(),
  byteSize: z.int(),
  width: z.int().nullable(),
  height: z.int().nullable(),
  ...mediaFacts.pick({ thumbhash: true, color: true, pages: true, duration: true }).shape,
  streaming: z.boolean().describe('Whether it is a video in a bucket with `video_streaming`'),
  alt: z.string().nullable().describe("The file's alt text"),
  createdAt: timestamp,
  previewUrl: z.string().describe('A public path. A password collection also needs `access`.'),
});
export type PortalItem = z.output<typeof portalItem>;

const collectionItem = portalItem.extend({
  hiddenReason: z.enum(['not_clean', 'unpublished']).nullable().describe('Why the portal leaves it out, if it does'),
});
export type CollectionItem = z.output<typeof collectionItem>;

const collectionInput = z.object({
  name: z.string().describe('1 to 200 characters'),
  description: z.string().nullish().describe('Up to 2,000 characters'),
  accessMode: accessMode.optional().describe('A new collection is `private` unless given'),
  password: z.string().nullish().describe('8 to 128 characters. `password` mode needs one.'),
  expiresAt: z.string().nullish().describe('ISO 8601. `expiring` mode needs one in the future.'),
  noindex: z.boolean().optional().describe('True for a new collection unless given'),
  brandName: z.string().nullish().describe('Up to 200 characters'),
  brandLogoUrl: z.string().nullish().describe('HTTPS'),
  brandUrl: z.string().nullish().describe('HTTPS'),
  primaryColor: z.string().nullish().describe('Such as `#1d2126`'),
  accentColor: z.string().nullish().describe('Such as `#0b7268`'),
  removeServiceBranding: z.boolean().optional(),
});
export type CollectionInput = z.output<typeof collectionInput>;

const version = z.int().nullish().describe('The revision to pin. Without one the item follows the current revision.');
const pinnedVersion = z.int().nullable();

const one = '/api/collections/{collection_id}';
const unknown = { 404: 'The workspace has no such collection.' };
const unknownItem = { 404: 'The workspace has no such collection or item.' };
const inputErrors = {
  403: 'The plan has no branding.',
  422: 'A value is not acceptable; the message says which.',
};

export const collectionOperations = {
  listCollections: operation({
    method: 'GET',
    path: '/api/collections',
    summary: 'List collections, most recently updated first',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: items(collection),
  }),
  createCollection: operation({
    method: 'POST',
    path: '/api/collections',
    summary: 'Make a collection',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: collectionInput,
    status: 201,
    response: collection,
    errors: { ...inputErrors, 409: '`feature_limit_reached`.' },
  }),
  getCollection: operation({
    method: 'GET',
    path: one,
    summary: "Read a collection, with its items in the portal's order",
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: collection.extend({ items: z.array(collectionItem) }),
    errors: unknown,
  }),
  updateCollection: operation({
    method: 'PATCH',
    path: one,
    summary: 'Change a collection',
    description: 'Omitted fields stay as they are, and null clears one. A new password ends every access token.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: collectionInput.partial(),
    response: collection,
    errors: { ...unknown, ...inputErrors },
  }),
  deleteCollection: operation({
    method: 'DELETE',
    path: one,
    summary: 'Delete a collection and keep its files',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    status: 204,
    errors: unknown,
  }),
  addCollectionItem: operation({
    method: 'POST',
    path: `${one}/items`,
    summary: 'Add a file to the end of a collection',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ assetId: id, version }),
    status: 201,
    response: z.object({ id, assetId: id, position: z.int(), pinnedVersion }),
    errors: {
      ...unknown,
      409: 'The file is in the collection already, or `collection_full`.',
      422: 'The workspace has no such file or revision.',
    },
  }),
  orderCollectionItems: operation({
    method: 'PUT',
    path: `${one}/items/order`,
    summary: "Put a collection's items in a new order",
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ itemIds: z.array(z.string()) }),
    response: flag('updated'),
    errors: { ...unknown, 422: '`itemIds` does not name every item exactly once.' },
  }),
  pinCollectionItem: operation({
    method: 'PATCH',
    path: `${one}/items/{item_id}`,
    summary: 'Pin an item to a revision, or let it follow the current one',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ version }),
    response: flag('updated').extend({ pinnedVersion }),
    errors: { ...unknownItem, 422: 'The file has no such revision.' },
  }),
  removeCollectionItem: operation({
    method: 'DELETE',
    path: `${one}/items/{item_id}`,
    summary: 'Take an item out of a collection and keep its file',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    status: 204,
    errors: unknownItem,
  }),
  getCollectionAnalytics: operation({
    method: 'GET',
    path: `${one}/analytics`,
    summary: "Count a portal's views and downloads",
    description: '`days` holds the last 90 UTC days that had any, oldest first.',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.object({
      viewCount: z.int(),
      downloadCount: z.int(),
      days: z.array(z.object({ day: z.iso.date(), views: z.int(), downloads: z.int() })),
    }),
    errors: unknown,
  }),
};
