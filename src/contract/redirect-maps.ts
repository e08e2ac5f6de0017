import { z } from 'zod';
import { id } from './common.js';
import { mapFormats } from './site-import-terms.js';

const warnings = z.array(z.string()).describe('What the map leaves out, and which of its links will not open');

export const redirectMap = z.object({
  items: z.array(z.object({ originalUrl: z.string(), newUrl: z.string(), assetId: id, key: z.string() })),
  warnings,
});
export type RedirectMap = z.output<typeof redirectMap>;

export const mapQuery = z.object({
  format: z.enum(mapFormats).default('json'),
  host: z.string().max(260).optional().describe("Only this host's URLs. Server formats default to the main host"),
});
export type MapQuery = z.output<typeof mapQuery>;

export const mapNotes = z.object({
  hosts: z.array(z.string()).describe('The hosts of the old URLs, the main one first'),
  warnings,
});
export type MapNotes = z.output<typeof mapNotes>;
