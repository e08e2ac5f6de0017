import { Link } from 'react-router';
import type { Video } from '../../../contract/video.js';
import { type FileTabProps, mutate, useAction, useApi, useCan } from '../../app/index.js';
import { Button, CopyField, Field, inPlainWords, Loaded, Notice, Progress, Section } from '../../ui/index.js';

const isUnderWay = (video: Video | undefined): boolean => video?.status === 'queued' || video?.status === 'preparing';

export function StreamingSection({ file }: FileTabProps) {
  const params = { asset_id: file.objectAssetId };
  const query = useApi(
    'GET /api/assets/object/{asset_id}/video',
    { params },
    { refetchInterval: ({ state }) => isUnderWay(state.data) && 1500 },
  );
  const retry = useAction(() => mutate('POST /api/assets/object/{asset_id}/video/retry', { params }));
  const retryButton = useCan()('assets:write') && (
    <Button size="sm" busy={retry.busy} onClick={() => retry.run()}>
      Try again
    </Button>
  );

  const isLocked = query.data?.status === 'ready' && file.effectiveVisibility === 'private';

  function describe({ status, percent, error, hlsUrl, mp4Url }: Video) {
    switch (status) {
      case 'off':
        return (
          <p className="text-muted">
            For versions that play on every device and connection, turn on “Prepare videos for streaming” in the{' '}
            <Link to={`/settings/buckets/${file.bucketId}`} className="text-ink underline">
              bucket’s settings
            </Link>
            .
          </p>
        );
      case 'failed':
        return (
          <Notice tone="warning" title="This video could not be prepared" action={retryButton}>
            {inPlainWords(error ?? '')}
          </Notice>
        );
      case 'ready':
        return (
          <>
            <Field label="HLS" hint="Adapts to the viewer’s connection.">
              <CopyField label="HLS link" value={hlsUrl} />
            </Field>
            <Field label="MP4" hint="Plays in any browser.">
              <CopyField label="MP4 link" value={mp4Url} />
            </Field>
          </>
        );
      default:
        return (
          <>
            <Progress label="Preparing the video" value={status === 'queued' ? undefined : percent / 100} />
            <p className="text-muted">{status === 'queued' ? 'Waiting for its turn…' : `Preparing… ${percent}%`}</p>
          </>
        );
    }
  }

  return (
    <Section title="Streaming" description={isLocked && 'These links work once the file is public.'}>
      <Loaded query={query}>{describe}</Loaded>
    </Section>
  );
}
