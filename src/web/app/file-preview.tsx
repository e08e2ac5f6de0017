import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { cx, FileIcon, Loaded, MediaPreview, NoPreview, previewFrame, previewKind } from '../ui/index.js';
import { client } from './session.js';

interface PreviewOf {
  assetId: string;
  /** The revision; the current one unless given. */
  v?: number;
  /** Anything that changes with the bytes, such as the hash, so that a replacement shows. */
  stamp?: string;
}

/** The address is kept while it is shown, so that a refresh does not restart a video. It lasts five minutes. */
export function usePreviewUrl({ assetId, v, stamp }: PreviewOf, { thumbnail = false, enabled = true } = {}) {
  return useQuery({
    queryKey: ['preview', assetId, v, stamp, thumbnail],
    staleTime: 'static',
    gcTime: 0,
    enabled,
    queryFn: () =>
      client.request('GET /api/assets/object/{asset_id}/preview', {
        params: { asset_id: assetId },
        query: { v, thumbnail },
      }),
  });
}

export async function downloadFile(assetId: string, v?: number): Promise<void> {
  const { url } = await client.request('GET /api/assets/object/{asset_id}/preview', {
    params: { asset_id: assetId },
    query: { v, download: true },
  });
  // With `download`, the browser does not treat the click as leaving the page.
  Object.assign(document.createElement('a'), { href: url, download: '' }).click();
}

export const isRaster = (contentType: string): boolean =>
  /^image\/(jpeg|png|webp|gif|bmp|tiff|avif|hei[cf])$/.test(contentType);

/** Browsers cannot draw these, so their thumbnail stands in. */
export const needsThumbnail = (contentType: string): boolean => /^image\/(tiff|hei[cf])$/.test(contentType);

type PreviewProps = PreviewOf & { contentType: string; className?: string };

/** A stored file, private or not. `className` sets the height. */
export function FilePreview({ contentType, name, className, ...file }: PreviewProps & { name: string }) {
  const enabled = previewKind(contentType) !== undefined;
  const query = usePreviewUrl(file, { enabled, thumbnail: needsThumbnail(contentType) });
  if (query.data)
    return <MediaPreview url={query.data.url} onExpired={query.refetch} {...{ contentType, name, className }} />;
  return (
    <div className={previewFrame(className)}>
      {enabled ? <Loaded query={query}>{() => null}</Loaded> : <NoPreview />}
    </div>
  );
}

function Picture({ fallback, ...file }: PreviewOf & { fallback: ReactNode }) {
  // What only flies past in a scroll is never asked for.
  const [lingered, setLingered] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLingered(true), 80);
    return () => clearTimeout(timer);
  }, []);
  const url = usePreviewUrl(file, { thumbnail: true, enabled: lingered }).data?.url;
  const [failedUrl, setFailedUrl] = useState<string>();
  if (!url || url === failedUrl) return fallback;
  return (
    <img
      src={url}
      alt=""
      draggable={false}
      decoding="async"
      onError={() => setFailedUrl(url)}
      className="size-full min-h-0 object-cover"
    />
  );
}

/** A picture's thumbnail, or the icon of the type. `className` sets the size. */
export function Thumbnail({ contentType, className = 'size-8 rounded', ...file }: PreviewProps) {
  const icon = <FileIcon contentType={contentType} className="size-[clamp(1rem,30%,2.5rem)] stroke-[1.5]" />;
  return (
    <span className={cx('grid shrink-0 place-items-center overflow-hidden bg-subtle', className)}>
      {isRaster(contentType) ? <Picture {...file} fallback={icon} /> : icon}
    </span>
  );
}
