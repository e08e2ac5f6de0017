import { z } from 'zod';
import { access } from './access.js';
import { bucketErrors } from './buckets.js';
import { clampedInteger, id, queryBoolean, timestamp } from './common.js';
import { fileFilter } from './details.js';
import { effectiveVisibility } from './files.js';
import { operation } from './operation.js';

const file = {
  assetId: id,
  bucketId: id,
  name: z.string(),
  path: z.string().describe('The folder, with a trailing slash; empty at the root'),
  key: z.string(),
};

export const searchResult = z.discriminatedUnion('type', [
  z.object({ type: z.literal('object'), ...file, visibility: effectiveVisibility }),
  z.object({ type: z.literal('bucket'), bucketId: id, name: z.string(), slug: z.string().nullable() }),
  z.object({
    type: z.literal('folder'),
    bucketId: id,
    name: z.string(),
    path: z.string().describe('Its own, with a trailing slash'),
  }),
  z.object({ type: z.literal('content'), ...file, version: z.int(), snippet: z.string() }),
  z.object({
    type: z.literal('event'),
    id,
    action: z.string(),
    title: z.string().describe('What happened, for people'),
    assetId: z.string(),
    name: z.string(),
    createdAt: timestamp,
  }),
]);
export type SearchResult = z.output<typeof searchResult>;

const scope = z.enum(['org', 'bucket']);

const searchQuery = z.object({
  q: z.string().max(200).describe('May be empty beside a filter'),
  scope: scope.default('org'),
  bucket_id: z.string().optional().describe('Required with `scope=bucket`'),
  folders: queryBoolean.default(false).describe('Find folders by their names too'),
  limit: clampedInteger(1, 50, 20),
  ...fileFilter.shape,
});
export type SearchQuery = z.output<typeof searchQuery>;

export const searchOperations = {
  search: operation({
    method: 'GET',
    path: '/api/assets/_search',
    summary: 'Search names, paths, tags and other details, buckets, PDF text and activity',
    description:
      'Exact names come first, then names that start with the query, other matches, PDF text and activity. With a filter, only files are found.',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: searchQuery,
    response: z.object({ query: z.string(), scope, items: z.array(searchResult) }),
    errors: bucketErrors,
  }),
};
