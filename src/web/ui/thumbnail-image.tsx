import { type ReactNode, useMemo, useState } from 'react';
import { placeholderFrom } from '../../sdk/index.js';
import { cx } from './cx.js';

/** Whether the server makes a thumbnail of such a file. */
export const hasThumbnail = (contentType: string): boolean =>
  /^(image\/(jpeg|a?png|webp|gif|bmp|tiff|avif|hei[cf]|x-icon)|application\/pdf|video\/.+)$/.test(contentType);

interface ThumbnailImageProps {
  /** Undefined while it is being asked for. */
  url: string | undefined;
  contentType: string;
  thumbhash?: string | null | undefined;
  alt?: string;
  /** Shown if there is neither a picture nor a placeholder. */
  fallback: ReactNode;
}

/** Covers its parent, which must be positioned. A blurred likeness stands in until the picture has loaded. */
export function ThumbnailImage({ url, contentType, thumbhash, alt = '', fallback }: ThumbnailImageProps) {
  const [outcome, setOutcome] = useState<{ url: string | undefined; isLoaded: boolean }>();
  const placeholder = useMemo(() => thumbhash && placeholderFrom(thumbhash), [thumbhash]);
  const isSettled = url !== undefined && outcome?.url === url;
  if (isSettled && !outcome?.isLoaded) return fallback;
  // A page is known by its head, and white paper needs an edge on a white screen.
  const className = cx(
    'absolute inset-0 size-full object-cover',
    contentType === 'application/pdf' && 'rounded-[inherit] border object-top',
  );
  return (
    <>
      {!isSettled &&
        (placeholder ? <img src={placeholder} alt="" draggable={false} className={className} /> : fallback)}
      {url && (
        <img
          src={url}
          alt={alt}
          draggable={false}
          loading="lazy"
          decoding="async"
          onLoad={() => setOutcome({ url, isLoaded: true })}
          onError={() => setOutcome({ url, isLoaded: false })}
          className={className}
        />
      )}
    </>
  );
}
