import { useMemo, useState } from 'react';
import type { MediaFacts } from '../../contract/media-facts.js';
import { placeholderFrom } from '../../sdk/index.js';
import { cx } from './cx.js';

export type Placeholder = Partial<Pick<MediaFacts, 'thumbhash' | 'width' | 'height'>>;

interface PreviewImageProps {
  src: string;
  alt: string;
  placeholder: Placeholder | undefined;
  onError(): void;
}

/** A whole picture inside its parent, which must be positioned. A blurred likeness stands in until it has loaded. */
export function PreviewImage({ alt, placeholder: { thumbhash, width, height } = {}, ...source }: PreviewImageProps) {
  const [isLoaded, setLoaded] = useState(false);
  const likeness = useMemo(() => thumbhash && placeholderFrom(thumbhash), [thumbhash]);
  const standIn = !isLoaded && likeness;
  return (
    <>
      {standIn && (
        <img
          src={standIn}
          alt=""
          style={{ maxWidth: width ?? undefined, maxHeight: height ?? undefined }}
          className="absolute inset-0 m-auto size-full object-contain"
        />
      )}
      <img
        {...source}
        alt={alt}
        onLoad={() => setLoaded(true)}
        className={cx('relative max-h-full max-w-full object-contain', !standIn && 'checkerboard')}
      />
    </>
  );
}
