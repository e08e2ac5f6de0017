import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import type { FileDetails } from '../../contract/details.js';
import type { FileStat } from '../../contract/files.js';
import { mutate } from '../app/index.js';
import {
  Button,
  changesBetween,
  Field,
  FormDialog,
  type FormValues,
  IconButton,
  Input,
  Textarea,
} from '../ui/index.js';
import { readTags, TagInput } from './tag-input.js';

type Fields = FileDetails['fields'];

function FieldRows({ initial }: { initial: Fields }) {
  const [rows, setRows] = useState(() => Object.entries(initial).map(([name, value], id) => ({ id, name, value })));
  const add = () => setRows([...rows, { id: (rows.at(-1)?.id ?? 0) + 1, name: '', value: '' }]);
  return (
    <fieldset className="flex flex-col gap-2">
      <legend className="mb-1.5 font-medium">Fields</legend>
      {rows.map((row) => (
        <div key={row.id} className="flex gap-2">
          <Input
            name="field"
            aria-label="Name of the field"
            placeholder="Name"
            required
            maxLength={100}
            defaultValue={row.name}
          />
          <Input
            name="value"
            aria-label="Value of the field"
            placeholder="Value"
            maxLength={2000}
            defaultValue={String(row.value)}
          />
          <IconButton
            icon={X}
            label="Remove the field"
            onClick={() => setRows(rows.filter((other) => other !== row))}
          />
        </div>
      ))}
      <Button size="sm" icon={Plus} className="self-start" disabled={rows.length >= 50} onClick={add}>
        Add a field
      </Button>
    </fieldset>
  );
}

/** A value that was not edited stays as a program stored it: a number, a flag, or text of several lines. */
function readFields({ all }: FormValues, before: Fields): Fields {
  const names = all('field');
  const values = all('value');
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new Error(`Two fields are named “${twice}”`);
  const entries = names.map((name, index) => {
    const isKept = Object.hasOwn(before, name) && String(before[name]).replace(/[\r\n]/g, '') === values[index];
    return [name, isKept ? before[name] : values[index]];
  });
  return Object.fromEntries(entries);
}

export function AboutDialog({ file, onClose }: { file: FileStat; onClose(): void }) {
  const before = { alt: file.alt ?? '', description: file.description ?? '', tags: file.tags, fields: file.fields };
  const save = (values: FormValues) =>
    mutate('PATCH /api/assets/object/{asset_id}', {
      params: { asset_id: file.objectAssetId },
      body: changesBetween(before, {
        alt: values.text('alt'),
        description: values.text('description'),
        tags: readTags(values, 'tags'),
        fields: readFields(values, file.fields),
      }),
    });
  return (
    <FormDialog size="md" title="About this file" submitLabel="Save" onSubmit={save} onClose={onClose}>
      <Field label="Alt text" hint="What a picture shows, for those who cannot see it. Portals and shares use it.">
        <Input name="alt" maxLength={1000} autoComplete="off" defaultValue={file.alt ?? ''} />
      </Field>
      <Field label="Description">
        <Textarea name="description" maxLength={5000} defaultValue={file.description ?? ''} />
      </Field>
      <Field label="Tags" hint="Put commas between tags.">
        <TagInput name="tags" initial={file.tags} />
      </Field>
      <FieldRows initial={file.fields} />
    </FormDialog>
  );
}
