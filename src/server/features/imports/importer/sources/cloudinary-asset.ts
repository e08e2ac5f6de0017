import { z } from 'zod';
import { splitKey } from '../../../library/files/index.js';
import type { SourceDetails, SourceFile } from './source.js';

const values = z.record(z.string(), z.unknown());

/** An entry of the Admin API's list of resources. */
export const cloudinaryAsset = z.object({
  public_id: z.string(),
  resource_type: z.string(),
  type: z.string(),
  format: z.string().nullish(),
  version: z.number().nullish(),
  bytes: z.int().min(0).nullish(),
  etag: z.string().nullish(),
  created_at: z.string().nullish(),
  secure_url: z.string().nullish(),
  /** Only in accounts with dynamic folders, where a public id says nothing of its folder. */
  asset_folder: z.string().nullish(),
  display_name: z.string().nullish(),
  /** True for what was deleted and remains as a backup. */
  placeholder: z.boolean().nullish(),
  access_mode: z.string().nullish(),
  access_control: z.array(values).nullish(),
  moderation_status: z.string().nullish(),
  tags: z.array(z.string()).nullish(),
  context: z.object({ custom: values.nullish() }).nullish(),
  metadata: values.nullish(),
});
type Asset = z.output<typeof cloudinaryAsset>;

export interface CloudinaryFile extends SourceFile {
  key: string;
  asset: Pick<Asset, 'public_id' | 'resource_type' | 'type' | 'format'>;
}

/** Access that ends or has yet to begin counts as none. */
function isPrivate({ type, access_mode, access_control, moderation_status }: Asset): boolean {
  const isAlwaysOpen = ({ access_type, start, end }: Record<string, unknown>) =>
    access_type === 'anonymous' && !start && !end;
  const isControlled = Boolean(access_control?.length) && !access_control?.some(isAlwaysOpen);
  return type !== 'upload' || access_mode === 'authenticated' || isControlled || moderation_status === 'rejected';
}

function detailsOf(asset: Asset): SourceDetails {
  const { alt, caption, ...context } = asset.context?.custom ?? {};
  const asField = (value: unknown) => (typeof value === 'number' ? value : [value].flat().join(', '));
  const fields = Object.entries({ ...context, ...asset.metadata }).map(([name, value]) => [name, asField(value)]);
  return {
    alt: alt ? String(alt) : null,
    description: caption ? String(caption) : null,
    tags: asset.tags ?? [],
    fields: Object.fromEntries(fields),
    isPrivate: isPrivate(asset),
  };
}

/** The folder and the name that Cloudinary's media library shows. */
function keyOf({ public_id, asset_folder, display_name, format }: Asset): string {
  const { parent, name: idName } = splitKey(public_id);
  const name = display_name?.replaceAll('/', '_') || idName;
  // A raw file has no format, and its extension is part of its public id.
  const suffix = format ? `.${format}` : (/\.\w+$/.exec(idName)?.[0] ?? '');
  const folders = (asset_folder ?? parent).split('/').filter(Boolean);
  return [...folders, name.toLowerCase().endsWith(suffix.toLowerCase()) ? name : name + suffix].join('/');
}

export function toCloudinaryFile(cloudName: string, asset: Asset): CloudinaryFile {
  const { public_id, resource_type, type, format, version, bytes, etag } = asset;
  const place = `${cloudName}/${resource_type}/${type}/${public_id}`;
  const url = asset.secure_url ?? encodeURI(`https://res.cloudinary.com/${place}${format ? `.${format}` : ''}`);
  return {
    origin: `cloudinary:${place}`,
    // The signature would open a private file to whoever reads the map.
    url: url.replace(/\/s--[\w-]{8,32}--(?=\/)/, ''),
    key: keyOf(asset),
    size: bytes ?? undefined,
    version: `${version} ${bytes}`,
    md5: etag && /^[\da-f]{32}$/.test(etag) ? etag : undefined,
    modifiedAt: Date.parse(asset.created_at ?? '') || undefined,
    details: detailsOf(asset),
    asset: { public_id, resource_type, type, format },
  };
}
