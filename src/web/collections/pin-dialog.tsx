import type { CollectionItem } from '../../contract/collections.js';
import { mutate, useNewestRevisions } from '../app/index.js';
import { Field, FormDialog, type FormValues, formatDateTime, Loaded, Select } from '../ui/index.js';

interface PinDialogProps {
  collectionId: string;
  item: CollectionItem;
  onClose(): void;
}

export function PinDialog({ collectionId, item, onClose }: PinDialogProps) {
  const revisions = useNewestRevisions(item.assetId);
  const save = ({ text }: FormValues) =>
    mutate('PATCH /api/collections/{collection_id}/items/{item_id}', {
      params: { collection_id: collectionId, item_id: item.id },
      body: { version: Number(text('version')) || null },
    });
  return (
    <FormDialog
      title={`Pin ${item.name}`}
      submitLabel="Save"
      disabled={!revisions.data}
      onSubmit={save}
      onClose={onClose}
    >
      <Loaded query={revisions}>
        {({ items: all }) => (
          <Field label="Visitors get" hint="A pinned revision stays when the file is replaced, and cannot be deleted.">
            <Select name="version" defaultValue={item.pinned ? item.version : ''}>
              <option value="">Whichever revision is current</option>
              {all.map(({ versionNumber: version, label, createdAt }) => (
                <option key={version} value={version}>
                  {[`v${version}`, label, formatDateTime(createdAt)].filter(Boolean).join(' · ')}
                </option>
              ))}
              {item.pinned && !all.some(({ versionNumber }) => versionNumber === item.version) && (
                <option value={item.version}>v{item.version}</option>
              )}
            </Select>
          </Field>
        )}
      </Loaded>
    </FormDialog>
  );
}
