import { z } from 'zod';
import { access } from './access.js';
import { id, timestamp } from './common.js';
import { operation } from './operation.js';
import { mapNotes, mapQuery, redirectMap } from './redirect-maps.js';
import { maxScanMedia, maxScanPages, mediaTypes } from './site-import-terms.js';

export const siteScan = z.object({
  id,
  url: z.string(),
  status: z.enum(['queued', 'running', 'complete', 'failed', 'cancelled', 'importing']),
  maxPages: z.int(),
  pagesScanned: z.int(),
  mediaFound: z.int(),
  progress: z.int().describe('0 to 100: of the import while `importing`, and otherwise of the scan'),
  error: z.string().nullable(),
  createdAt: timestamp,
  updatedAt: timestamp,
});
export type SiteScan = z.output<typeof siteScan>;

export const siteMedia = z.object({
  id,
  originalUrl: z.string(),
  mediaType: z.enum(mediaTypes),
  contentType: z.string().nullable(),
  byteSize: z.int().nullable(),
  statusCode: z.int().nullable(),
  broken: z.boolean().describe('It could not be fetched, and cannot be imported'),
  pageUrls: z.array(z.string()),
  references: z.int(),
  importedAssetId: id.nullable(),
  newUrl: z.string().nullable(),
  trashedAssetId: id.nullable().describe('Set while its file is in the trash. Restoring that brings the link back.'),
  isPrivate: z.boolean().describe('Its new link will not open for visitors'),
  importStatus: z.enum(['pending', 'imported', 'failed']).nullable(),
  error: z.string().nullable().describe('Why it is broken, or why its import failed'),
});
export type SiteMedia = z.output<typeof siteMedia>;

export const siteScanDetail = siteScan.extend({
  media: z.array(siteMedia).describe('The most referenced first'),
  skipped: z.array(z.object({ url: z.string(), reason: z.string() })).describe('The first 100 things left unread'),
  warning: z.string().nullable().describe('Set when new links are private, and so would not open for visitors'),
});
export type SiteScanDetail = z.output<typeof siteScanDetail>;

export const siteScanRequest = z.object({
  url: z.string().describe('`https://` is added if it has no scheme'),
  maxPages: z.int().min(1).max(maxScanPages).default(50),
});
export type SiteScanRequest = z.output<typeof siteScanRequest>;

export const siteImportRequest = z.object({
  bucketId: id,
  mediaIds: z.array(id).min(1).max(maxScanMedia).optional().describe('Everything that is not broken, unless given'),
  path: z.string().max(512).default('').describe("The folder that the site's own folders go under"),
  restoreTrashed: z.boolean().default(true).describe('Takes a file of an earlier import out of the trash'),
});
export type SiteImportRequest = z.output<typeof siteImportRequest>;

const unknownScan = { 404: 'No such scan' };

export const siteImportOperations = {
  createSiteScan: operation({
    method: 'POST',
    path: '/api/migration-scans',
    summary: 'Scan a website for media',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: siteScanRequest,
    status: 202,
    response: siteScan,
    errors: {
      409: "`feature_limit_reached`: `maxPages` is more than is left of the month's pages",
      422: 'The address is private or unreachable',
      429: '`site_scan_limit`: too many scans in 24 hours',
    },
  }),
  listSiteScans: operation({
    method: 'GET',
    path: '/api/migration-scans',
    summary: 'List the 100 most recent scans',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.array(siteScan),
  }),
  getSiteScan: operation({
    method: 'GET',
    path: '/api/migration-scans/{scan_id}',
    summary: 'Read a scan and the media that it found',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: siteScanDetail,
    errors: unknownScan,
  }),
  cancelSiteScan: operation({
    method: 'POST',
    path: '/api/migration-scans/{scan_id}/cancel',
    summary: 'Stop a scan or its import',
    description: 'Files that are already imported stay.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: siteScan,
    errors: { ...unknownScan, 409: 'It has already ended' },
  }),
  importSiteMedia: operation({
    method: 'POST',
    path: '/api/migration-scans/{scan_id}/import',
    summary: "Copy a scan's media into a bucket",
    description: 'The scan is `importing`, then `complete`. A URL that was imported before keeps its link.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: siteImportRequest,
    status: 202,
    response: siteScanDetail,
    errors: {
      404: 'No such scan or bucket',
      409: 'The scan has no results yet',
      422: 'A media id is unknown or broken, or the path is invalid',
    },
  }),
  getRedirectMap: operation({
    method: 'GET',
    path: '/api/migration-scans/{scan_id}/map',
    summary: 'Download the map from old URLs to new links',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: mapQuery,
    response: redirectMap,
    produces: 'text/plain',
    errors: unknownScan,
  }),
  getRedirectMapNotes: operation({
    method: 'GET',
    path: '/api/migration-scans/{scan_id}/map/notes',
    summary: "List a map's hosts, and what a format cannot express",
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: mapQuery,
    response: mapNotes,
    errors: unknownScan,
  }),
};
