import { EyeOff } from 'lucide-react';
import { useState } from 'react';
import { EmptyState, MediaPreview, previewFrame } from '../ui/index.js';
import { hasThumbnail, type ShownFile, useVisit } from './visit.js';

/** Browsers cannot draw these, so their thumbnail stands in. */
const undrawable = /^image\/(tiff|hei[cf])$/;

/** `className` sets the height. */
export function Preview({ item, className }: { item: ShownFile; className: string }) {
  const { previewOf, thumbnailOf } = useVisit();
  // A changed address makes the player ask the server for a fresh link.
  const [renewals, setRenewals] = useState(0);
  if (!previewOf && !hasThumbnail(item)) {
    return (
      <div className={previewFrame(className)}>
        <EmptyState icon={EyeOff} title="No preview">
          Download this file to open it.
        </EmptyState>
      </div>
    );
  }
  const url = previewOf && !undrawable.test(item.mime) ? previewOf(item) : thumbnailOf(item);
  return (
    <MediaPreview
      url={`${url}&renewal=${renewals}`}
      contentType={item.mime}
      name={item.name}
      alt={item.alt}
      onExpired={() => setRenewals(renewals + 1)}
      className={className}
    />
  );
}
