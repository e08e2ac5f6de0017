import { useQuery } from '@tanstack/react-query';
import { EyeOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { refresh } from '../lib/anonymous.js';
import { EmptyState, hasThumbnail, Loaded, MediaPreview, previewFrame } from '../ui/index.js';
import { type ShownFile, useVisit } from './visit.js';

/** Browsers cannot draw these, so their thumbnail stands in. */
const undrawable = /^image\/(tiff|hei[cf])$/;

/** Where an address leads. */
async function follow(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The stream's address answered ${response.status}`);
  return response.url;
}

/**
 * Asks before showing, since a frame would show a refusal's JSON and a picture would only fail. Reading the page again
 * brings up the password or the reason why the link has closed.
 */
function Admitted({ url, className, children }: { url: string; className: string; children: ReactNode }) {
  const query = useQuery({
    queryKey: ['admitted', url],
    staleTime: 'static',
    gcTime: 0,
    async queryFn() {
      const response = await fetch(url, { method: 'HEAD', redirect: 'manual' }).catch(() => undefined);
      if (response && response.status < 400) return true;
      void refresh();
      throw new Error('This file cannot be shown at present');
    },
  });
  if (query.data) return children;
  return (
    <div className={previewFrame(className)}>
      <Loaded query={query}>{() => null}</Loaded>
    </div>
  );
}

/** `className` sets the height. */
export function Preview({ item, className }: { item: ShownFile; className: string }) {
  const { previewOf, thumbnailOf, streamOf } = useVisit();
  // A changed address makes the player ask the server for a fresh link.
  const [renewals, setRenewals] = useState(0);
  if (!previewOf && !hasThumbnail(item.mime)) {
    return (
      <div className={previewFrame(className)}>
        <EmptyState icon={EyeOff} title="No preview">
          Download this file to open it.
        </EmptyState>
      </div>
    );
  }
  const isWhole = previewOf && !undrawable.test(item.mime);
  const url = isWhole ? previewOf(item) : thumbnailOf(item);
  return (
    <Admitted url={url} className={className}>
      <MediaPreview
        url={`${url}&renewal=${renewals}`}
        contentType={isWhole ? item.mime : 'image/webp'}
        poster={hasThumbnail(item.mime) ? thumbnailOf(item) : undefined}
        locateStream={item.streaming && streamOf ? () => follow(streamOf(item)) : undefined}
        placeholder={item}
        name={item.name}
        alt={item.alt}
        onExpired={() => {
          setRenewals(renewals + 1);
          void refresh();
        }}
        className={className}
      />
    </Admitted>
  );
}
