import { useQuery } from '@tanstack/react-query';
import { EyeOff } from 'lucide-react';
import { useState } from 'react';
import { assumedEncoding, decodeText } from '../../contract/text.js';
import { cx } from './cx.js';
import { EncodingSelect } from './encoding-select.js';
import { FileIcon } from './file-icon.js';
import { formatBytes } from './format.js';
import { type Placeholder, PreviewImage } from './preview-image.js';
import { EmptyState, Loaded } from './states.js';
import { StreamPlayer } from './stream-player.js';
import { useRenewal } from './use-renewal.js';

const textLimit = 256 * 1024;

export function previewKind(contentType: string): 'image' | 'video' | 'audio' | 'pdf' | 'text' | undefined {
  const [family] = contentType.split('/');
  if (family === 'image' || family === 'video' || family === 'audio' || family === 'text') return family;
  if (contentType === 'application/pdf') return 'pdf';
  return /[/+](json|xml|javascript|yaml|toml|sql|x-sh)\b/.test(contentType) ? 'text' : undefined;
}

/** The start of a text file, and its encoding if the server can tell it. */
export function useText(url: string) {
  return useQuery({
    queryKey: ['text', url],
    staleTime: 'static',
    async queryFn({ signal }) {
      const response = await fetch(url, { headers: { Range: `bytes=0-${textLimit}` }, signal });
      if (response.status === 416) return { bytes: new Uint8Array(), charset: 'utf-8', cut: false };
      if (!response.ok) throw new Error(`The file's address answered ${response.status}.`);
      const bytes = new Uint8Array(await response.arrayBuffer());
      const type = response.headers.get('content-type') ?? '';
      // The server names no charset for XML, which is UTF-8 unless it says otherwise.
      const charset = /charset=([\w-]+)/.exec(type)?.[1] ?? (type.endsWith('xml') ? 'utf-8' : undefined);
      return { bytes: bytes.subarray(0, textLimit), charset, cut: bytes.length > textLimit };
    },
  });
}

function TextPreview({ url, name }: { url: string; name: string }) {
  const [named, setNamed] = useState('');
  return (
    <Loaded query={useText(url)}>
      {({ bytes, charset, cut }) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section tabIndex={0} aria-label={`Text of ${name}`} className="size-full overflow-auto p-4 -outline-offset-2">
          {(!charset || decodeText(bytes, charset).slice(0, -1).includes('\uFFFD')) && (
            <div className="mb-3 flex flex-wrap items-center gap-2 text-xs text-muted">
              This text is not Unicode. If letters look wrong, choose its encoding.
              <EncodingSelect aria-label="Encoding" value={named} onChange={({ target }) => setNamed(target.value)} />
            </div>
          )}
          <pre className="font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere">
            {decodeText(bytes, named || (charset ?? assumedEncoding))}
          </pre>
          {cut && <p className="mt-3 text-muted">Only the first {formatBytes(textLimit)} are shown.</p>}
        </section>
      )}
    </Loaded>
  );
}

export const NoPreview = () => (
  <EmptyState icon={EyeOff} title="No preview">
    The browser cannot show this kind of file. Download it to open it.
  </EmptyState>
);

interface MediaProps {
  /** On the delivery origin. */
  url: string;
  contentType: string;
  name: string;
  /** What a picture shows. Its name stands in. */
  alt?: string | null;
  /** A thumbnail: a video's poster, and what stands in for a PDF that the browser cannot show. */
  poster?: string | undefined;
  placeholder?: Placeholder;
  /** For a video with streams: resolves with a fresh address of its master playlist. */
  locateStream?: (() => Promise<string>) | undefined;
  /** Asked for a new `url` when a player needs more bytes and this one is about to expire, or when a stream fails. */
  onExpired?(): void;
}

function Media({ url, contentType, name, alt, poster, placeholder, locateStream, onExpired }: MediaProps) {
  const [streamFailed, setStreamFailed] = useState(false);
  const [failedUrl, setFailedUrl] = useState<string>();
  const source = { src: url, onError: () => setFailedUrl(url) };
  const player = { ...source, ...useRenewal(url, onExpired), controls: true, preload: 'metadata', 'aria-label': name };
  function fallBackToFile() {
    setStreamFailed(true);
    // The file's address has aged while the stream played, and the page itself may have closed.
    onExpired?.();
  }
  switch (failedUrl === url ? undefined : previewKind(contentType)) {
    case 'image':
      return <PreviewImage {...source} alt={alt ?? name} placeholder={placeholder} />;
    case 'video':
      if (locateStream && !streamFailed)
        return <StreamPlayer locate={locateStream} poster={poster} name={name} onFailure={fallBackToFile} />;
      return <video {...player} poster={poster} playsInline className="size-full bg-black" />;
    case 'audio':
      return (
        <div className="flex w-full flex-col items-center gap-6 p-4">
          <FileIcon contentType={contentType} className="size-14 stroke-1" />
          <audio {...player} className="w-full max-w-md" />
        </div>
      );
    case 'pdf':
      // Without a viewer, as on many phones, the frame would stay blank or save the file unasked.
      if (!navigator.pdfViewerEnabled)
        return poster ? (
          <Media url={poster} contentType="image/webp" name={`The first page of ${name}`} />
        ) : (
          <NoPreview />
        );
      return <iframe src={`${url}#navpanes=0&view=FitH`} title={name} className="size-full" />;
    case 'text':
      return <TextPreview url={url} name={name} />;
    default:
      return <NoPreview />;
  }
}

/** The box that a preview stands in. `className` sets its height. */
export const previewFrame = (className = 'h-96'): string =>
  cx('relative flex min-w-0 items-center justify-center overflow-hidden rounded-lg border bg-canvas', className);

/** Shows a picture, PDF, video, sound or text from an address. */
export function MediaPreview({ className, ...media }: MediaProps & { className?: string }) {
  return (
    <div className={previewFrame(className)}>
      <Media {...media} />
    </div>
  );
}
