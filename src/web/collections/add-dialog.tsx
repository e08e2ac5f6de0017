import { useState } from 'react';
import { client, type FileActionProps, useApi } from '../app/index.js';
import { Field, FormDialog, type FormValues, Input, Loaded, Notice, plural } from '../ui/index.js';
import { addFiles } from './add-files.js';
import { CollectionPicker } from './collection-picker.js';

export default function AddDialog({ files, onClose }: FileActionProps) {
  const collections = useApi('GET /api/collections');
  const [choice, setChoice] = useState<string | null>();
  const all = collections.data?.items ?? [];
  const chosen = choice === undefined ? all[0] : all.find(({ id }) => id === choice);

  async function add({ text }: FormValues) {
    const collection = chosen ?? (await client.collections.create({ name: text('name') }));
    // If a file is refused, another try must not make a second collection.
    await addFiles(collection, files).finally(() => setChoice(collection.id));
  }

  const title = `Add ${files.length === 1 ? files[0]?.name : plural(files.length, 'file')} to a collection`;
  return (
    <FormDialog title={title} submitLabel="Add" disabled={!collections.data} onSubmit={add} onClose={onClose}>
      <Loaded query={collections}>
        {() => (
          <>
            <Field label="Collection">
              <CollectionPicker value={chosen?.id ?? null} none="A new collection" onChange={setChoice} />
            </Field>
            {!chosen && (
              <Field label="Name" hint="It stays private until you share it.">
                <Input name="name" required maxLength={200} />
              </Field>
            )}
            {chosen && chosen.accessMode !== 'private' && (
              <Notice>This collection is shared. Its visitors see what you add at once, private files too.</Notice>
            )}
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
