import { clientForLongWork, type FileActionProps, refresh } from '../app/index.js';
import { describe } from '../file-actions/entries.js';
import { Field, FormDialog, type FormValues, plural, toast } from '../ui/index.js';
import { readTags, TagInput } from './tag-input.js';

const filesAtOnce = 500;

export default function TagDialog({ files, onClose }: FileActionProps) {
  async function apply(values: FormValues) {
    const change = { add: readTags(values, 'add'), remove: readTags(values, 'remove') };
    let updated = 0;
    try {
      for (let start = 0; start < files.length; start += filesAtOnce) {
        const assetIds = files.slice(start, start + filesAtOnce).map(({ assetId }) => assetId);
        updated += (await clientForLongWork().tags.apply({ assetIds, ...change })).updated;
      }
    } finally {
      void refresh();
    }
    toast(updated === 0 ? 'The tags were like that already.' : `Changed the tags of ${plural(updated, 'file')}.`);
  }
  return (
    <FormDialog
      title={`Tag ${describe(files, 'file')}`}
      description="Their other tags stay."
      submitLabel="Save tags"
      onSubmit={apply}
      onClose={onClose}
    >
      <Field label="Add these tags" hint="Put commas between tags.">
        <TagInput name="add" />
      </Field>
      <Field label="Remove these tags">
        <TagInput name="remove" />
      </Field>
    </FormDialog>
  );
}
