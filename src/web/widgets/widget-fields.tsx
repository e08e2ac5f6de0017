import { BucketPicker, FilePicker } from '../app/index.js';
import { CollectionPicker } from '../collections/collection-picker.js';
import { LimitFields } from '../intake/limit-fields.js';
import { useFileName } from '../intake/use-file-name.js';
import { Checkbox, Field, Input, Notice, Select, Textarea } from '../ui/index.js';
import type { Draft } from './draft.js';

export function WidgetFields({ draft, onChange }: { draft: Draft; onChange(change: Partial<Draft>): void }) {
  const targetName = useFileName(draft.assetId);
  const text = (name: 'name' | 'origins' | 'mode' | 'buttonText' | 'theme') => ({
    name,
    value: draft[name],
    onChange: ({ target }: { target: { value: string } }) => onChange({ [name]: target.value }),
  });
  const flag = (name: 'allowAutoPublish' | 'active') => ({
    checked: draft[name],
    onChange: ({ target }: { target: { checked: boolean } }) => onChange({ [name]: target.checked }),
  });
  return (
    <>
      <Field label="Name" hint="Only the workspace sees it.">
        <Input required maxLength={200} {...text('name')} />
      </Field>
      <Field label="Sites that may use it" hint="One a line, such as https://www.example.com. List each subdomain.">
        <Textarea
          required
          rows={2}
          autoCapitalize="none"
          spellCheck={false}
          data-field="allowedOrigins"
          {...text('origins')}
        />
      </Field>
      <div className="grid items-end gap-4 sm:grid-cols-2">
        <Field label="Each upload">
          <Select {...text('mode')}>
            <option value="create">Becomes a new file</option>
            <option value="replace">Replaces one file</option>
          </Select>
        </Field>
        {draft.mode === 'create' ? (
          <Field label="Bucket">
            <BucketPicker
              value={draft.destinationBucketId ?? ''}
              onChange={(destinationBucketId) => onChange({ destinationBucketId })}
            />
          </Field>
        ) : (
          <div className="min-w-0">
            <FilePicker
              label="Choose the file"
              chosenName={targetName}
              onPick={({ assetId }) => onChange({ assetId })}
            />
          </div>
        )}
      </div>
      <Field label="Add approved uploads to">
        <CollectionPicker
          value={draft.collectionId ?? null}
          none="No collection"
          onChange={(collectionId) => onChange({ collectionId })}
        />
      </Field>
      <LimitFields value={draft} onChange={onChange} />
      <div className="grid gap-4 sm:grid-cols-[2fr_1fr]">
        <Field label="Button text">
          <Input required maxLength={80} {...text('buttonText')} />
        </Field>
        <Field label="Theme">
          <Select {...text('theme')}>
            <option value="light">Light</option>
            <option value="dark">Dark</option>
            <option value="auto">As the visitor's system</option>
          </Select>
        </Field>
      </div>
      <Checkbox label="Publish uploads without review" {...flag('allowAutoPublish')} />
      {draft.allowAutoPublish && (
        <Notice tone="warning">
          Anyone who has the snippet can then {draft.mode === 'create' ? 'add files to the bucket' : 'replace the file'}
          . The list of sites binds browsers, not programs.
        </Notice>
      )}
      <Checkbox label="Active" hint="A widget that is off takes no uploads." {...flag('active')} />
    </>
  );
}
