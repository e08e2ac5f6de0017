import type { Query } from '../../sdk/index.js';
import { BucketPicker } from '../app/index.js';
import { Button, Field, Form, type FormValues, Input, Select } from '../ui/index.js';
import { readTags, TagInput } from './tag-input.js';

const types = { image: 'Pictures', video: 'Video', audio: 'Sound', 'application/pdf': 'PDFs', text: 'Text' };
const singleValued = ['bucket', 'type', 'from', 'to', 'min', 'max'];

/** The start of a day in the reader's time zone, or of the day after. */
function startOf(day: string | null, daysLater = 0): string | undefined {
  const date = new Date(`${day}T00:00`);
  return Number.isNaN(date.setDate(date.getDate() + daysLater)) ? undefined : date.toISOString();
}

const bytesIn = (mebibytes: string | null) => (mebibytes ? Math.round(Number(mebibytes) * 2 ** 20) : undefined);

/** The screen's address holds the filter as people type it. */
export const queryOf = (search: URLSearchParams): Query<'GET /api/assets/objects'> => ({
  tag: search.getAll('tag'),
  bucket_id: search.get('bucket') ?? undefined,
  type: search.get('type') ?? undefined,
  modified_after: startOf(search.get('from')),
  modified_before: startOf(search.get('to'), 1),
  min_size: bytesIn(search.get('min')),
  max_size: bytesIn(search.get('max')),
});

export function FilterForm({ search, onChange }: { search: URLSearchParams; onChange(search: URLSearchParams): void }) {
  function submit(values: FormValues) {
    const tags = readTags(values, 'tag').map((tag) => ['tag', tag]);
    if (tags.length > 10) throw new Error('Filter by at most 10 tags');
    const others = singleValued.map((name) => [name, values.text(name)]).filter(([, value]) => value);
    onChange(new URLSearchParams([...tags, ...others]));
  }
  const control = (name: string) => ({ name, defaultValue: search.get(name) ?? '' });
  return (
    <Form onSubmit={submit} footer={() => null}>
      <div className="grid grid-cols-2 items-start gap-3 lg:grid-cols-4">
        <Field label="Has the tags" className="col-span-2">
          <TagInput name="tag" initial={search.getAll('tag')} />
        </Field>
        <Field label="Type">
          <Select {...control('type')}>
            <option value="">Any type</option>
            {Object.entries(types).map(([type, label]) => (
              <option key={type} value={type}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Bucket">
          <BucketPicker {...control('bucket')} none="Every bucket" />
        </Field>
        <Field label="Modified from">
          <Input type="date" max="9998-12-31" {...control('from')} />
        </Field>
        <Field label="Modified until">
          <Input type="date" max="9998-12-31" {...control('to')} />
        </Field>
        <Field label="At least (MiB)">
          <Input type="number" min={0} max={1e9} step="any" {...control('min')} />
        </Field>
        <Field label="At most (MiB)">
          <Input type="number" min={0} max={1e9} step="any" {...control('max')} />
        </Field>
      </div>
      <div className="flex gap-2">
        <Button type="submit" variant="primary">
          Find
        </Button>
        {search.size > 0 && <Button onClick={() => onChange(new URLSearchParams())}>Clear</Button>}
      </div>
    </Form>
  );
}
