import { ChevronsLeftRight } from 'lucide-react';
import { useState } from 'react';
import type { Revision } from '../../../contract/revisions.js';
import { FilePreview, needsThumbnail, usePreviewUrl } from '../../app/index.js';
import {
  Dialog,
  ErrorState,
  formatBytes,
  formatDateTime,
  Loading,
  Notice,
  previewFrame,
  Segmented,
  Select,
} from '../../ui/index.js';
import { titleOf } from './revision-actions.js';

const layouts = [
  { value: 'slider', label: 'Slider' },
  { value: 'sides', label: 'Side by side' },
] as const;
const height = 'h-[45dvh] sm:h-[52dvh]';

function Slider({ assetId, left, right }: { assetId: string; left: Revision; right: Revision }) {
  const under = usePreviewUrl({ assetId, v: right.versionNumber }, { thumbnail: needsThumbnail(right.mime) });
  const above = usePreviewUrl({ assetId, v: left.versionNumber }, { thumbnail: needsThumbnail(left.mime) });
  const [position, setPosition] = useState(50);
  const error = under.error ?? above.error;
  if (!under.data || !above.data)
    return <div className={previewFrame(height)}>{error ? <ErrorState error={error} /> : <Loading />}</div>;

  const picture = 'absolute inset-0 size-full bg-canvas object-contain';
  return (
    <div className={previewFrame(`${height} relative outline-accent has-focus-visible:outline-2`)}>
      <img src={under.data.url} alt={titleOf(right)} className={picture} />
      <img
        src={above.data.url}
        alt={titleOf(left)}
        className={picture}
        style={{ clipPath: `inset(0 ${100 - position}% 0 0)` }}
      />
      <div
        className="absolute inset-y-0 flex w-0.5 -translate-x-1/2 items-center justify-center bg-white shadow-[0_0_3px_#0008]"
        style={{ left: `${position}%` }}
      >
        <span className="grid size-9 shrink-0 place-items-center rounded-full bg-white text-black shadow-float">
          <ChevronsLeftRight />
        </span>
      </div>
      <input
        type="range"
        aria-label="Divider between the revisions"
        value={position}
        onChange={({ target }) => setPosition(target.valueAsNumber)}
        className="absolute inset-0 size-full cursor-ew-resize opacity-0"
      />
    </div>
  );
}

interface CompareDialogProps {
  assetId: string;
  revisions: Revision[];
  initial: [Revision, Revision];
  onClose(): void;
}

export function CompareDialog({ assetId, revisions, initial, onClose }: CompareDialogProps) {
  const [pair, setPair] = useState(initial);
  const [layout, setLayout] = useState<'slider' | 'sides'>('slider');
  const [left, right] = pair;
  const pictures = pair.every(({ mime }) => mime.startsWith('image/'));
  const sides = [
    { side: 'Left', revision: left },
    { side: 'Right', revision: right },
  ];

  return (
    <Dialog size="xl" title="Compare revisions" onClose={onClose}>
      <div className="grid grid-cols-2 gap-3">
        {sides.map(({ side, revision }, index) => (
          <div key={side} className="min-w-0">
            <Select
              aria-label={`${side} revision`}
              value={revisions.indexOf(revision)}
              onChange={({ target }) =>
                setPair(pair.with(index, revisions[Number(target.value)] as Revision) as typeof pair)
              }
            >
              {revisions.map((option, position) => (
                <option key={option.id} value={position}>
                  {titleOf(option)}
                  {option.isCurrent && ' (current)'}
                </option>
              ))}
            </Select>
            <p className="mt-1.5 text-xs text-muted">
              {[
                formatDateTime(revision.createdAt),
                formatBytes(revision.byteSize),
                revision.width && `${revision.width} × ${revision.height}`,
              ]
                .filter(Boolean)
                .join(' · ')}
            </p>
          </div>
        ))}
      </div>
      {left.hash === right.hash && <Notice>These two are the same, byte for byte.</Notice>}
      {pictures && layout === 'slider' ? (
        <Slider {...{ assetId, left, right }} />
      ) : (
        <div className="grid gap-3 sm:grid-cols-2">
          {sides.map(({ side, revision }) => (
            <FilePreview
              key={side}
              assetId={assetId}
              v={revision.versionNumber}
              contentType={revision.mime}
              name={titleOf(revision)}
              className={height}
            />
          ))}
        </div>
      )}
      {pictures && (
        <div className="self-center">
          <Segmented label="Layout" value={layout} options={layouts} onChange={setLayout} />
        </div>
      )}
    </Dialog>
  );
}
