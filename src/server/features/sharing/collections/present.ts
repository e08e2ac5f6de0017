import { defaultColours } from '../../../../contract/brand-colours.js';
import type { Collection, PortalItem } from '../../../../contract/collections.js';
import type { PortalBranding } from '../../../../contract/portals.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { isVideo } from '../../../platform/video/index.js';
import { planOf } from '../../core/plans/index.js';
import type { WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { parseDetails } from '../../library/details/index.js';
import { parseMediaFacts } from '../../library/media-facts/index.js';
import type { Item } from './queries.js';
import type { CollectionRow } from './tables.js';

export const portalUrlOf = ({ settings }: Services, { slug }: CollectionRow): string =>
  `${settings.portalUrl}/c/${slug}`;

export const previewPathOf = ({ slug }: CollectionRow, item: Item): string =>
  `/api/public/collections/${slug}/items/${item.id}/preview`;

export const toCollection = (
  services: Services,
  workspace: WorkspaceRow,
  row: CollectionRow,
  itemCount: number | null,
): Collection => ({
  id: row.id,
  name: row.name,
  description: row.description,
  slug: row.slug,
  url: portalUrlOf(services, row),
  accessMode: row.access_mode,
  hasPassword: row.password_hash !== null,
  expiresAt: formatTimestamp(row.expires_at),
  noindex: row.noindex === 1,
  viewCount: row.view_count,
  downloadCount: row.download_count,
  itemCount,
  createdAt: formatTimestamp(row.created_at),
  updatedAt: formatTimestamp(row.updated_at),
  canCustomizeBranding: planOf(services, workspace).branding,
  branding: {
    name: row.brand_name,
    logoUrl: row.brand_logo_url,
    url: row.brand_url,
    primaryColor: row.primary_color,
    accentColor: row.accent_color,
    removeServiceBranding: row.remove_service_branding === 1,
  },
});

/** After a move to a plan without branding, what was saved is kept but not shown. */
export function resolveBranding(services: Services, workspace: WorkspaceRow, row: CollectionRow): PortalBranding {
  const own = planOf(services, workspace).branding ? row : undefined;
  const removeServiceBranding = own?.remove_service_branding === 1;
  return {
    name: own?.brand_name ?? workspace.name,
    logoUrl: own?.brand_logo_url ?? null,
    url: own?.brand_url ?? null,
    primaryColor: own?.primary_color ?? defaultColours.primaryColor,
    accentColor: own?.accent_color ?? defaultColours.accentColor,
    removeServiceBranding,
    showServiceBranding: !removeServiceBranding,
  };
}

export const toItem = (collection: CollectionRow, item: Item, position: number): PortalItem => ({
  id: item.id,
  assetId: item.file_id,
  name: item.name,
  position,
  version: item.number,
  pinned: item.pinned_number !== null,
  mime: item.mime,
  byteSize: item.byte_size,
  ...parseMediaFacts(item.media_facts),
  streaming: isVideo(item.mime) && Boolean(bucketSettingsOf({ settings: item.bucket_settings }).video_streaming),
  alt: parseDetails(item.details).alt,
  createdAt: formatTimestamp(item.created_at),
  previewUrl: previewPathOf(collection, item),
});
