import { ArrowRight } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import type { FileStat } from '../../contract/files.js';
import { client, filePath, linkTo, nameOf, refresh, useAction, useApi } from '../app/index.js';
import { QrCode } from '../file/overview/qr-code.js';
import { hasLocation, LocalLinkWarning, LocationWarning } from '../file-actions/link-warnings.js';
import { buttonClass, Card, CopyField, DropZone, Page, PageHeader, Progress } from '../ui/index.js';

const bucketName = 'Shared';

/** The bucket keeps the workspace's default privacy: only this one file is made public. */
async function firstBucket(): Promise<string> {
  const { items } = await client.request('GET /api/assets/');
  const existing = items.find(({ name }) => name === bucketName);
  if (existing) return existing.id;
  const { id } = await client.request('POST /api/assets/', { body: { name: bucketName } });
  await client.request('POST /api/assets/{bucket_id}/settings', {
    params: { bucket_id: id },
    body: { serve_last_clean: true, trash_on_delete: true },
  });
  return id;
}

function Shared({ file }: { file: FileStat }) {
  const url = linkTo(file.objectAssetId);
  return (
    <>
      <PageHeader
        title="Your first file is shared"
        description={`Anyone with this link can open “${nameOf(file.key)}”.`}
      />
      <Card className="flex flex-wrap items-center justify-center gap-5">
        <div className="flex min-w-0 flex-1 basis-64 flex-col gap-3">
          <CopyField label="permanent link" value={url} />
          <p className="text-muted">
            Replace the file whenever you like: this link serves the new one, and the old ones are kept.
          </p>
        </div>
        <QrCode url={url} name={nameOf(file.key)} />
      </Card>
      {hasLocation(file) && <LocationWarning />}
      <LocalLinkWarning />
      <Link to={filePath(file.objectAssetId)} className={`${buttonClass({ variant: 'primary' })} self-start`}>
        Open the file <ArrowRight />
      </Link>
    </>
  );
}

export default function WelcomeScreen() {
  const [fraction, setFraction] = useState(0);
  const [assetId, setAssetId] = useState('');
  const stat = useApi(
    'GET /api/assets/object/{asset_id}/stat',
    { params: { asset_id: assetId } },
    {
      enabled: assetId !== '',
      refetchInterval: ({ state }) => ['pending', 'processing'].includes(state.data?.metadataStatus ?? '') && 1000,
    },
  );
  const share = useAction(async (file: File) => {
    const bucketId = await firstBucket();
    const uploaded = await client.upload(bucketId, file, {
      onProgress: ({ sentBytes, totalBytes }) => setFraction(sentBytes / totalBytes),
    });
    await client.request('POST /api/assets/{bucket_id}/objects/visibility', {
      params: { bucket_id: bucketId },
      query: { key: uploaded.key, visibility: 'public' },
    });
    setAssetId(uploaded.assetId);
    void refresh();
  });

  return (
    <div className="md:pt-[8vh]">
      <Page narrow>
        {stat.data ? (
          <Shared file={stat.data} />
        ) : (
          <>
            <PageHeader
              title="Share your first file"
              description="It gets a public link that stays the same, however often you replace the file."
            />
            <DropZone
              label="Drop a file here, or choose one"
              hint="A picture, a PDF, anything that you are happy to make public."
              disabled={share.busy}
              onFiles={([file]) => share.run(file)}
            />
            {share.busy && <Progress label="Upload progress" value={fraction} />}
            <Link to="/buckets" className="link self-start">
              Skip for now
            </Link>
          </>
        )}
      </Page>
    </div>
  );
}
