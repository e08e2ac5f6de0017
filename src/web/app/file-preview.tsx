import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import {
  cx,
  FileIcon,
  hasThumbnail,
  Loaded,
  MediaPreview,
  NoPreview,
  previewFrame,
  previewKind,
  ThumbnailImage,
} from '../ui/index.js';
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
  const kind = previewKind(contentType);
  const enabled = kind !== undefined;
  const query = usePreviewUrl(file, { enabled, thumbnail: needsThumbnail(contentType) });
  const poster = usePreviewUrl(file, {
    thumbnail: true,
    enabled: kind === 'video' || (kind === 'pdf' && !navigator.pdfViewerEnabled),
  });
  const readVideo = () => client.videos.get(file.assetId, { v: file.v });
  // Asked once, so that streams which become ready do not interrupt what is playing.
  const video = useQuery({
    queryKey: ['streams', file],
    queryFn: readVideo,
    staleTime: 'static',
    gcTime: 0,
    enabled: kind === 'video',
  });
  const locateStream = video.data?.previewUrl ? async () => String((await readVideo()).previewUrl) : undefined;
  if (query.data && !video.isLoading) {
    const { url } = query.data;
    return (
      <MediaPreview
        key={file.stamp}
        poster={poster.data?.url}
        onExpired={query.refetch}
        {...{ url, contentType, name, className, locateStream }}
      />
    );
  }
  return (
    <div className={previewFrame(className)}>
      {enabled ? <Loaded query={query}>{() => null}</Loaded> : <NoPreview />}
    </div>
  );
}

type ThumbnailProps = PreviewProps & { thumbhash?: string | null | undefined };

function Picture({ fallback, contentType, thumbhash, ...file }: ThumbnailProps & { fallback: ReactNode }) {
  // What only flies past in a scroll is never asked for.
  const [lingered, setLingered] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLingered(true), 80);
    return () => clearTimeout(timer);
  }, []);
  const url = usePreviewUrl(file, { thumbnail: true, enabled: lingered }).data?.url;
  return <ThumbnailImage {...{ url, contentType, thumbhash, fallback }} />;
}

/** The thumbnail of a picture, a PDF or a video, or the icon of the type. `className` sets the size. */
export function Thumbnail({ className = 'size-8 rounded', ...file }: ThumbnailProps) {
  const icon = <FileIcon contentType={file.contentType} className="size-[clamp(1rem,30%,2.5rem)] stroke-[1.5]" />;
  return (
    <span className={cx('relative grid shrink-0 place-items-center overflow-hidden bg-subtle', className)}>
      {hasThumbnail(file.contentType) ? <Picture {...file} fallback={icon} /> : icon}
    </span>
  );
}
