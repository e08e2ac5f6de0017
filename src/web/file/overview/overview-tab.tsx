import { useState } from 'react';
import type { Visibility } from '../../../contract/files.js';
import { FilePreview, type FileTabProps, linkTo, useBuckets, useCan } from '../../app/index.js';
import { AboutSection } from '../../details/about-section.js';
import { fileItem } from '../../file-actions/entries.js';
import { HistoryChoice } from '../../file-actions/history-choice.js';
import { hasLocation, LocalLinkWarning, LocationWarning } from '../../file-actions/link-warnings.js';
import { setVisibility } from '../../file-actions/share.js';
import { CodeBlock, CopyField, Facts, Field, formatBytes, Section, Segmented, Select, Time } from '../../ui/index.js';
import { QrCode } from './qr-code.js';
import { snippetsFor } from './snippets.js';
import { StreamingSection } from './streaming-section.js';

const scanResults = { pending: 'In progress', clean: 'Clean', infected: 'Malware found', error: 'Failed' };

function Embed({ file }: FileTabProps) {
  const snippets = snippetsFor(file);
  const [chosen, setChosen] = useState('HTML');
  const options = Object.keys(snippets).map((value) => ({ value, label: value }));
  return (
    <Section
      title="Embed"
      description={file.effectiveVisibility === 'private' && 'These work once the file is public.'}
      actions={<Segmented label="Kind of snippet" value={chosen} options={options} onChange={setChosen} />}
    >
      <CodeBlock label="the snippet" code={snippets[chosen] ?? ''} />
    </Section>
  );
}

function Details({ file }: FileTabProps) {
  const { image } = file.metadata;
  const digits = (text: string) => <code className="text-xs select-all">{text}</code>;
  const facts = {
    Type: file.contentType,
    Size: formatBytes(file.size),
    Dimensions:
      file.width !== null &&
      file.pages === null &&
      `${file.width} × ${file.height}${image?.animated ? `, ${image.frames} frames` : ''}`,
    Pages: file.pages !== null && String(file.pages),
    Length:
      file.duration !== null &&
      `${Math.floor(Math.round(file.duration) / 60)}:${String(Math.round(file.duration) % 60).padStart(2, '0')}`,
    Camera: typeof image?.exif?.Model === 'string' && image.exif.Model,
    Modified: <Time exact value={file.lastModified} />,
    'Malware scan': file.scanStatus ? scanResults[file.scanStatus] : 'Not scanned',
    'Asset ID': digits(file.objectAssetId),
    'SHA-256': digits(file.etag),
  };
  return (
    <Section title="Details">
      <Facts facts={facts} />
    </Section>
  );
}

export default function OverviewTab({ file }: FileTabProps) {
  const item = fileItem(file.bucketId, file);
  const { assetId, name, contentType, isPrivate } = item;
  const canWrite = useCan()('assets:write');
  const bucket = useBuckets().data?.find(({ id }) => id === file.bucketId);
  const servable = file.scanStatus === null || file.scanStatus === 'clean';
  return (
    <div className="grid items-start gap-x-8 gap-y-6 xl:grid-cols-[minmax(0,1fr)_24rem] xl:grid-rows-[auto_1fr]">
      {servable && (
        <FilePreview
          {...{ assetId, name, contentType }}
          stamp={file.assetVersionId}
          className="h-72 sm:h-[max(20rem,100dvh-24rem)]"
        />
      )}
      <div className="flex min-w-0 flex-col gap-6 xl:col-start-2 xl:row-span-2">
        <Section title="Permanent link" description="It survives every replacement, rename and move.">
          <CopyField label="permanent link" value={linkTo(assetId)} />
          <div className="flex gap-4">
            <Field
              label="Who can open it"
              className="flex-1"
              hint={
                isPrivate
                  ? 'The link needs a signature until the file is public.'
                  : 'Anyone with the link or this code.'
              }
            >
              <Select
                value={file.visibility}
                disabled={!canWrite}
                onChange={({ target }) => setVisibility([item], target.value as Visibility)}
              >
                <option value="inherit">
                  As the bucket{bucket && (bucket.isPrivate ? ' (private)' : ' (public)')}
                </option>
                <option value="public">Public</option>
                <option value="private">Private</option>
              </Select>
            </Field>
            <QrCode url={linkTo(assetId)} name={name} />
          </div>
          {!isPrivate && <HistoryChoice bucketId={file.bucketId} />}
          {!isPrivate && hasLocation(file) && <LocationWarning />}
          <LocalLinkWarning />
        </Section>
        <AboutSection file={file} />
        {servable && contentType.startsWith('video/') && <StreamingSection file={file} />}
        <Details file={file} />
      </div>
      <Embed file={file} />
    </div>
  );
}
