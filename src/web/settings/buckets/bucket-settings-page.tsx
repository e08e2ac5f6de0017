import { Link, useNavigate } from 'react-router';
import type { Bucket } from '../../../contract/buckets.js';
import { client, folderPath, mutate, useApi, useCan } from '../../app/index.js';
import { cacheNote } from '../../file-actions/cache-note.js';
import { queryClient } from '../../lib/queries.js';
import { Button, buttonClass, confirm, Loaded, Notice, Section, toast } from '../../ui/index.js';
import { confirmByName } from '../confirm-by-name.js';
import { ActionRow } from '../parts.js';
import { RulesForm } from './rules-form.js';
import { S3Section } from './s3-section.js';

function Privacy({ bucket: { id, name, isPrivate, settings } }: { bucket: Bucket }) {
  const next = isPrivate ? 'public' : 'private';
  const change = () =>
    confirm({
      danger: true,
      title: `Make “${name}” ${next}?`,
      description: isPrivate
        ? 'Anyone with a link can then open its files, except those that are set to private themselves.'
        : `Links and embedded files stop working unless they are signed. Files that are set to public themselves stay open. ${cacheNote(settings)}`,
      confirmLabel: `Make ${next}`,
      onConfirm: () =>
        mutate('POST /api/assets/{bucket_id}/privacy', {
          params: { bucket_id: id },
          query: { is_private: !isPrivate },
        }),
    });
  return (
    <ActionRow
      title={isPrivate ? 'Private' : 'Public'}
      action={useCan()('assets:write') && <Button onClick={change}>Make {next}…</Button>}
    >
      {isPrivate ? 'Members and signed links open its files.' : 'Anyone with a link opens its files.'} A file can have a
      visibility of its own.
    </ActionRow>
  );
}

function Removal({ bucket: { id, name } }: { bucket: Bucket }) {
  const navigate = useNavigate();
  const remove = () =>
    confirmByName({
      kind: 'bucket',
      name,
      description: 'Every file and revision in it is erased, with no trash. All their links stop working.',
      async onConfirm() {
        await client.request('DELETE /api/assets/{bucket_id}', { params: { bucket_id: id } });
        await queryClient.invalidateQueries({ queryKey: ['buckets'] });
        await navigate('/settings/buckets');
        toast(`Deleted “${name}”`);
      },
    });
  return (
    <ActionRow
      title="Delete this bucket"
      action={
        <Button variant="danger" onClick={remove}>
          Delete…
        </Button>
      }
    >
      Erases its files and breaks their links. It cannot be undone.
    </ActionRow>
  );
}

export function BucketSettingsPage({ bucketId }: { bucketId: string }) {
  const can = useCan();
  const canWrite = can('assets:write');
  // The form takes its values once, so they must not come from an earlier visit.
  const query = useApi('GET /api/assets/{bucket_id}', { params: { bucket_id: bucketId } }, { gcTime: 0 });
  const open = (
    <Link to={folderPath(bucketId)} className={buttonClass()}>
      Open its files
    </Link>
  );
  return (
    <Loaded query={query}>
      {(bucket) => (
        <div className="flex flex-col gap-8 wrap-anywhere">
          <Section title={bucket.name} description={bucket.slug} actions={open}>
            {!canWrite && <Notice>Viewers can read these settings, but not change them.</Notice>}
            <Privacy bucket={bucket} />
            <RulesForm bucket={bucket} readOnly={!canWrite} />
          </Section>
          <S3Section bucket={bucket} readOnly={!canWrite} />
          {can(bucket.settings?.protected ? 'workspace:admin' : 'assets:write') && <Removal bucket={bucket} />}
        </div>
      )}
    </Loaded>
  );
}
