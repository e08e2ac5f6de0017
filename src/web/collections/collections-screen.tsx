import { Images, Plus } from 'lucide-react';
import { useState } from 'react';
import { Link, Route, Routes, useNavigate } from 'react-router';
import type { Collection } from '../../contract/collections.js';
import { mutate, useApi, useCan } from '../app/index.js';
import {
  Button,
  CopyButton,
  EmptyState,
  Field,
  FormDialog,
  type FormValues,
  formatNumber,
  Input,
  Loaded,
  Page,
  PageHeader,
  Table,
  Time,
} from '../ui/index.js';
import { AccessBadge } from './access-badge.js';
import { CollectionPage } from './collection-page.js';

function NewCollectionDialog({ onClose }: { onClose(): void }) {
  const navigate = useNavigate();
  async function create({ text }: FormValues) {
    const { id } = await mutate('POST /api/collections', { body: { name: text('name') } });
    await navigate(`/collections/${id}`);
  }
  return (
    <FormDialog title="New collection" submitLabel="Create" onSubmit={create} onClose={onClose}>
      <Field label="Name" hint="It stays private until you share it.">
        <Input name="name" required maxLength={200} />
      </Field>
    </FormDialog>
  );
}

const nameCell = ({ id, name }: Collection) => (
  <Link to={`/collections/${id}`} className="font-medium wrap-anywhere hover:underline">
    {name}
  </Link>
);

const linkCell = ({ accessMode, name, url }: Collection) =>
  accessMode !== 'private' && <CopyButton value={url} label={`Copy the link of ${name}`} />;

function Overview() {
  const collections = useApi('GET /api/collections');
  const [creating, setCreating] = useState(false);
  const create = useCan()('assets:write') && (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      New collection
    </Button>
  );
  return (
    <Page>
      <PageHeader title="Collections" description="Sets of files, each shared as a page of its own." actions={create} />
      <Loaded query={collections}>
        {({ items }) => (
          <Table
            label="Collections"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <EmptyState icon={Images} title="No collections yet">
                Gather a press kit or a client's photos from any buckets, then send one link.
              </EmptyState>
            }
            columns={[
              { header: 'Collection', cell: nameCell },
              { header: 'Access', cell: (row) => <AccessBadge collection={row} /> },
              { header: 'Files', align: 'right', cell: ({ itemCount }) => formatNumber(itemCount ?? 0) },
              { header: 'Views', align: 'right', wideOnly: true, cell: ({ viewCount }) => formatNumber(viewCount) },
              { header: 'Downloads', align: 'right', wideOnly: true, cell: (row) => formatNumber(row.downloadCount) },
              {
                header: 'Changed',
                align: 'right',
                wideOnly: true,
                cell: ({ updatedAt }) => <Time value={updatedAt} />,
              },
              { header: 'Actions', actions: true, cell: linkCell },
            ]}
          />
        )}
      </Loaded>
      {creating && <NewCollectionDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}

export default function CollectionsScreen() {
  return (
    <Routes>
      <Route index element={<Overview />} />
      <Route path=":collectionId/:tab?" element={<CollectionPage />} />
    </Routes>
  );
}
