import { ExternalLink, Plus, Share2, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import type { Collection, CollectionItem } from '../../contract/collections.js';
import { client, FilePickerDialog, useAction, useApi, useCan } from '../app/index.js';
import { Button, buttonClass, CopyField, confirm, IconButton, Loaded, Page, PageHeader, Tabs } from '../ui/index.js';
import { AccessBadge } from './access-badge.js';
import { Activity } from './activity.js';
import { addFiles } from './add-files.js';
import { ItemList } from './item-list.js';
import { SettingsForm } from './settings-form.js';

const tabs = [
  { value: 'files', label: 'Files' },
  { value: 'settings', label: 'Settings' },
  { value: 'analytics', label: 'Analytics' },
];

function Details({ collection, items }: { collection: Collection; items: CollectionItem[] }) {
  const { id, name, url } = collection;
  const navigate = useNavigate();
  const canWrite = useCan()('assets:write');
  const { tab = 'files' } = useParams();
  const [picking, setPicking] = useState(false);
  const adding = useAction(addFiles);
  const isShared = collection.accessMode !== 'private';
  const show = (next: string) => navigate(`/collections/${id}/${next}`);

  const remove = () =>
    confirm({
      title: `Delete ${name}?`,
      description: 'Its link stops working and its analytics are lost. The files stay where they are.',
      confirmLabel: 'Delete',
      danger: true,
      async onConfirm() {
        await client.collections.delete(id);
        await navigate('/collections');
      },
    });

  const actions = (
    <>
      {isShared && (
        <a href={url} target="_blank" rel="noopener" className={buttonClass()}>
          <ExternalLink />
          Open portal
        </a>
      )}
      {canWrite && !isShared && (
        <Button icon={Share2} onClick={() => show('settings')}>
          Share
        </Button>
      )}
      {canWrite && (
        <>
          <Button variant="primary" icon={Plus} busy={adding.busy} onClick={() => setPicking(true)}>
            Add files
          </Button>
          <IconButton icon={Trash2} label="Delete the collection" onClick={remove} />
        </>
      )}
    </>
  );
  return (
    <>
      <PageHeader title={name} description={<AccessBadge collection={collection} />} actions={actions} />
      {isShared && <CopyField label="link" value={url} />}
      <Tabs label="Collection" value={tab} options={tabs} onChange={show}>
        {tab === 'files' && <ItemList collectionId={id} items={items} />}
        {tab === 'settings' && <SettingsForm collection={collection} />}
        {tab === 'analytics' && <Activity collectionId={id} />}
      </Tabs>
      {picking && (
        <FilePickerDialog
          multiple
          title="Add files"
          accept={({ objectAssetId }) => !items.some(({ assetId }) => assetId === objectAssetId)}
          onPick={(files) => adding.run(collection, files)}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}

export function CollectionPage() {
  const { collectionId = '' } = useParams();
  const query = useApi('GET /api/collections/{collection_id}', { params: { collection_id: collectionId } });
  return (
    <Page>
      <Loaded query={query}>
        {({ items, ...collection }) => <Details key={collection.id} collection={collection} items={items} />}
      </Loaded>
    </Page>
  );
}
