import { type RawBuilder, sql } from 'kysely';
import type { Flag } from '../../../platform/db/index.js';

// The trigger that fills `cdn_purges` spells tags in the same way.
export const assetTag = (id: string): string => `asset-${id}`;
const bucketTag = (id: string): string => `bucket-${id}`;
const workspaceTag = (id: string): string => `workspace-${id}`;

/** For a query's selection: whether any connection purges the workspace whose id is in `column`. */
export const hasCdn = (column: string): RawBuilder<Flag> =>
  sql`case when exists (select 1 from cdn_connections as cdn
    where cdn.workspace_id = ${sql.ref(column)} or cdn.all_workspaces = 1) then 1 else 0 end`;

export interface CacheTagIds {
  file_id: string;
  bucket_id: string;
  workspace_id: string;
  has_cdn: Flag;
}

/** The headers by which CDNs find an answer again. The link's own file comes first, then any others, such as a watermark. */
export function tagHeaders(files: [CacheTagIds, ...CacheTagIds[]]): string[] {
  const [file] = files;
  const tagsOf = ({ file_id, bucket_id, workspace_id }: CacheTagIds) =>
    file.has_cdn ? [assetTag(file_id), bucketTag(bucket_id), workspaceTag(workspace_id)] : [assetTag(file_id)];
  const tags = files.length === 1 ? tagsOf(file) : [...new Set(files.flatMap(tagsOf))];
  // Bunny documents one tag for an answer.
  return ['Surrogate-Key', tags.join(' '), 'Cache-Tag', tags.join(','), 'CDN-Tag', assetTag(file.file_id)];
}
