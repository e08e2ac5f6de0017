import { z } from 'zod';
import { access } from './access.js';
import { flag, items, queryBoolean, queryInteger, timestamp } from './common.js';
import { imageParameters } from './image-parameters.js';
import { operation } from './operation.js';

export const focalPoint = z.object({
  x: z.number().describe('0 to 1, left to right'),
  y: z.number().describe('0 to 1, top to bottom'),
});
export type FocalPoint = z.output<typeof focalPoint>;

export const presetParameters = imageParameters.extend({
  widths: z.array(z.int()).optional().describe('The values of `w` that a link may add to the preset'),
});
export type PresetParameters = z.output<typeof presetParameters>;

export const transformPreset = z.object({
  name: z.string(),
  params: presetParameters,
  createdAt: timestamp,
  updatedAt: timestamp,
});
export type TransformPreset = z.output<typeof transformPreset>;

const fileErrors = { 404: 'There is no such file.' };
const focalPointPath = '/api/platform/assets/{asset_id}/focal-point';

export const deliveryOperations = {
  previewFile: operation({
    method: 'GET',
    path: '/api/assets/object/{asset_id}/preview',
    summary: 'Get a five-minute URL for a revision, private or not',
    description: 'With `thumbnail`, a WebP up to 480 pixels wide. With `download`, an attachment.',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({
      v: queryInteger.optional(),
      thumbnail: queryBoolean.default(false),
      download: queryBoolean.default(false),
      transform: z.string().max(2000).optional().describe('Image parameters as in a link, such as `w=300&fm=webp`'),
    }),
    response: z.object({ url: z.string() }),
    errors: {
      400: '`transform` is not valid, or is given with `thumbnail`.',
      403: 'The bucket allows only presets.',
      404: 'There is no such file, revision or preset.',
      409: 'The revision is not clean.',
      413: 'The file is too large for a thumbnail.',
      415: 'Only raster images, PDFs and videos have thumbnails.',
    },
  }),
  purgeVariants: operation({
    method: 'POST',
    path: '/api/assets/{asset_id}/purge',
    summary: 'Forget the stored variants of a file, or of every file in a bucket',
    description: 'Browser and edge caches are not cleared.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    response: flag('purged'),
    errors: { 404: 'There is no such file or bucket.' },
  }),
  getFocalPoint: operation({
    method: 'GET',
    path: focalPointPath,
    summary: 'Read the saved focal point; both values are null without one',
    access: access.readAssets,
    scope: 'workspace:read',
    cost: 'read',
    response: z.object({ x: z.number().nullable(), y: z.number().nullable() }),
    errors: fileErrors,
  }),
  setFocalPoint: operation({
    method: 'PUT',
    path: focalPointPath,
    summary: 'Save the point that cover crops keep in view',
    access: access.writeAssets,
    scope: 'workspace:admin',
    cost: 'write',
    body: focalPoint,
    response: focalPoint,
    errors: { ...fileErrors, 422: 'A value is outside 0 to 1.' },
  }),
  clearFocalPoint: operation({
    method: 'DELETE',
    path: focalPointPath,
    summary: 'Centre cover crops again',
    access: access.writeAssets,
    scope: 'workspace:admin',
    cost: 'write',
    status: 204,
    errors: fileErrors,
  }),
  listTransformPresets: operation({
    method: 'GET',
    path: '/api/platform/transform-presets',
    summary: 'List transform presets by name',
    access: access.readWorkspace,
    scope: 'workspace:read',
    cost: 'read',
    response: items(transformPreset),
  }),
  saveTransformPreset: operation({
    method: 'PUT',
    path: '/api/platform/transform-presets/{name}',
    summary: 'Create or replace a transform preset',
    description:
      'The body holds image parameters as a link takes them, such as `{"w": 400, "fm": "auto"}`, ' +
      'and may list up to 20 `widths`. ' +
      'A name has up to 64 letters, digits, hyphens and underscores.',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.number())])),
    response: transformPreset,
    errors: { 400: 'The name or a parameter is not valid.', 409: 'The workspace has 200 presets.' },
  }),
  deleteTransformPreset: operation({
    method: 'DELETE',
    path: '/api/platform/transform-presets/{name}',
    summary: 'Delete a transform preset',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    status: 204,
    errors: { 404: 'There is no such preset.', 409: 'It is the `public_preset` of a bucket.' },
  }),
};
