import { z } from 'zod';
import { access } from './access.js';
import { clampedInteger, id, items, queryInteger } from './common.js';
import { operation } from './operation.js';
import { parseTimestamp } from './time.js';

export const maxTags = 50;

/** Long enough for the longest key and value of an S3 tag. */
const tag = z
  .string()
  .trim()
  .min(1)
  .max(520)
  .regex(/^\P{Cc}*$/u, 'A tag may hold no control character');
const tags = z.array(tag).max(maxTags);
const fieldValue = z.union([z.string().max(2000), z.number(), z.boolean()]);

/** What people say about a file. It belongs to the file, so it outlasts every replacement. */
export const fileDetails = z.object({
  alt: z.string().nullable(),
  description: z.string().nullable(),
  tags: z.array(z.string()),
  fields: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
});
export type FileDetails = z.output<typeof fileDetails>;

export const detailsChange = z
  .object({
    alt: z.string().max(1000).nullable().describe('What a picture shows, for those who cannot see it'),
    description: z.string().max(5000).nullable(),
    tags: tags.describe('Replaces all tags'),
    fields: z
      .record(z.string().min(1).max(100), fieldValue)
      .refine((fields) => Object.keys(fields).length <= 50, 'A file may have at most 50 fields')
      .refine((fields) => JSON.stringify(fields).length <= 16_000, 'The fields may take at most 16,000 characters')
      .meta({ description: 'Replaces all fields', maxProperties: 50 }),
  })
  .partial();
export type DetailsChange = z.output<typeof detailsChange>;

const instant = z
  .string()
  .transform(parseTimestamp)
  .refine((time) => !Number.isNaN(time), 'Expected an ISO 8601 date, or date and time');
const size = queryInteger.pipe(z.int().min(0));

export const fileFilter = z
  .object({
    tag: z.union([tag, z.array(tag).max(10)]).describe('In any case. Given several times, a file must have all.'),
    type: z
      .string()
      .regex(/^[\w.+-]+(\/([\w.+-]+|\*)?)?$/, 'Expected a type such as image or image/png')
      .max(128)
      .describe('A media type such as `image/png`, or its first half'),
    modified_after: instant.describe('From this instant on'),
    modified_before: instant.describe('Up to this instant, but not at it'),
    min_size: size.describe('Bytes'),
    max_size: size.describe('Bytes'),
  })
  .partial();
export type FileFilter = z.output<typeof fileFilter>;

const tagging = z
  .strictObject({ assetIds: z.array(id).min(1).max(500), add: tags.default([]), remove: tags.default([]) })
  .describe('A tag in both lists is added');
export type Tagging = z.output<typeof tagging>;

export const tagOperations = {
  listTags: operation({
    method: 'GET',
    path: '/api/tags',
    summary: "List the workspace's tags, in alphabetical order",
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({ prefix: z.string().max(520).default(''), limit: clampedInteger(1, 1000, 100) }),
    response: items(z.string()),
  }),
  tagFiles: operation({
    method: 'POST',
    path: '/api/tags/apply',
    summary: 'Add tags to many files, or remove tags from them',
    description: 'Either all of the files change, or none.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: tagging,
    response: z.object({ updated: z.int().describe('The number of files whose tags changed') }),
    errors: { 404: 'One of the files does not exist.', 422: 'A file would have too many tags, or no tag is named.' },
  }),
};
