import { HardDrive, Plus } from 'lucide-react';
import type { ListedS3Key, S3Key } from '../../../contract/s3-keys.js';
import { BucketPicker, mutate, useApi, useBuckets, useCan, useMe } from '../../app/index.js';
import {
  Button,
  Checkbox,
  type Column,
  CopyField,
  EmptyState,
  Field,
  FormDialog,
  type FormValues,
  Input,
  Loaded,
  openDialog,
  Section,
  Table,
} from '../../ui/index.js';
import { NameCell, reveal, TimeOrNever } from '../parts.js';
import { RevokeKey } from './revoke.js';
import { Snippets, s3Snippets } from './snippets.js';

async function create({ text, checked }: FormValues) {
  const key = await mutate('POST /api/s3-keys', {
    body: { name: text('name'), readOnly: !checked('writes'), bucketId: text('bucket') || null },
  });
  reveal(
    'Copy your S3 key',
    'The secret is not shown again.',
    <>
      <Field label="Access key ID">
        <CopyField label="access key ID" value={key.accessKeyId} />
      </Field>
      <Field label="Secret access key">
        <CopyField label="secret access key" value={key.secretAccessKey} />
      </Field>
      <Snippets of={s3Snippets(key, key.accessKeyId, key.secretAccessKey)} />
    </>,
  );
}

function NewS3KeyDialog({ onClose }: { onClose(): void }) {
  const canWrite = useCan()('assets:write');
  return (
    <FormDialog title="New S3 key" submitLabel="Create key" onSubmit={create} onClose={onClose}>
      <Field label="Name" hint="Where it will be used, such as “rclone on my laptop”.">
        <Input name="name" required maxLength={200} autoComplete="off" />
      </Field>
      <Field label="Bucket">
        <BucketPicker name="bucket" none="All buckets" />
      </Field>
      <Checkbox
        name="writes"
        disabled={!canWrite}
        label="It may upload and delete"
        hint={canWrite ? 'Otherwise it only lists and downloads.' : 'A viewer’s keys only list and download.'}
      />
    </FormDialog>
  );
}

function OthersKeys({ columns }: { columns: Column<ListedS3Key>[] }) {
  const me = useMe();
  const all = useApi('GET /api/s3-keys', { query: { all: true } });
  const owner: Column<ListedS3Key> = {
    header: 'Owner',
    cell: (key) => (
      <NameCell name={key.owner?.name ?? 'The workspace'} detail={key.owner?.email ?? 'Outlasts any member'} />
    ),
  };
  return (
    <Section title="Other keys" description="A member’s key is revoked when they leave or are removed.">
      <Loaded query={all}>
        {({ items }) => (
          <Table
            label="Other S3 keys"
            rows={items.filter((key) => key.owner?.userId !== me.id)}
            rowKey={({ id }) => id}
            columns={[owner, ...columns]}
            empty={<EmptyState icon={HardDrive} title="Nobody else has one" />}
          />
        )}
      </Loaded>
    </Section>
  );
}

export default function S3KeysPage() {
  const isAdmin = useCan()('workspace:admin');
  const buckets = useBuckets().data;
  const reach = ({ bucketId }: S3Key) =>
    bucketId ? (buckets?.find(({ id }) => id === bucketId)?.name ?? 'One bucket') : 'All buckets';
  const columns: Column<S3Key>[] = [
    { header: 'Key', cell: ({ name, accessKeyId }) => <NameCell name={name} detail={accessKeyId} /> },
    { header: 'Access', cell: (key) => <NameCell name={key.readOnly ? 'Read' : 'Read, write'} detail={reach(key)} /> },
    { header: 'Last used', wideOnly: true, cell: ({ lastUsedAt }) => <TimeOrNever value={lastUsedAt} /> },
    {
      header: 'Actions',
      actions: true,
      cell: ({ id, name, lastUsedAt }) => (
        <RevokeKey
          {...{ name, lastUsedAt }}
          onRevoke={() => mutate('DELETE /api/s3-keys/{key_id}', { params: { key_id: id } })}
        />
      ),
    },
  ];
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => openDialog((close) => <NewS3KeyDialog onClose={close} />)}>
      New S3 key
    </Button>
  );
  return (
    <Loaded query={useApi('GET /api/s3-keys')}>
      {({ items, ...connection }) => (
        <>
          <Section title="Your keys" actions={add}>
            <Table
              label="S3 keys"
              rows={items}
              rowKey={({ id }) => id}
              columns={columns}
              empty={
                <EmptyState icon={HardDrive} title="No S3 keys yet">
                  Make one to sync a folder, mount a bucket or point a backup tool here.
                </EmptyState>
              }
            />
          </Section>
          {isAdmin && <OthersKeys columns={columns} />}
          <Section title="Connect">
            <Field label="Endpoint" hint={`The region is “${connection.region}”. Turn on path-style addressing.`}>
              <CopyField label="endpoint" value={connection.endpoint} />
            </Field>
            <Snippets of={s3Snippets(connection)} />
          </Section>
        </>
      )}
    </Loaded>
  );
}
