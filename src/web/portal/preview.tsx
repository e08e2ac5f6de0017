import { EyeOff } from 'lucide-react';
import { useState } from 'react';
import { EmptyState, hasThumbnail, MediaPreview, previewFrame } from '../ui/index.js';
import { type ShownFile, useVisit } from './visit.js';

/** Browsers cannot draw these, so their thumbnail stands in. */
const undrawable = /^image\/(tiff|hei[cf])$/;

/** Where an address leads. */
async function follow(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The stream's address answered ${response.status}`);
  return response.url;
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
    <MediaPreview
      url={`${url}&renewal=${renewals}`}
      contentType={isWhole ? item.mime : 'image/webp'}
      poster={hasThumbnail(item.mime) ? thumbnailOf(item) : undefined}
      locateStream={item.streaming && streamOf ? () => follow(streamOf(item)) : undefined}
      name={item.name}
      alt={item.alt}
      onExpired={() => setRenewals(renewals + 1)}
      className={className}
    />
  );
}
