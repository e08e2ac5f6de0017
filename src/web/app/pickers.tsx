import { Search } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import { Button, onDemand, Select } from '../ui/index.js';
import type { FilePickerDialogProps, PickedFile } from './file-picker-dialog.js';
import { useBuckets } from './workspace.js';

export type { PickedFile };

type BucketPickerProps = Omit<ComponentProps<typeof Select>, 'onChange' | 'value' | 'defaultValue'> & {
  /** Leave `value` and `onChange` out to use it by `name` in a `Form`. */
  value?: string;
  defaultValue?: string;
  onChange?(bucketId: string): void;
  /** Makes "no bucket" a choice, under these words. */
  none?: string;
};

export function BucketPicker({ value, defaultValue = '', onChange, none, ...rest }: BucketPickerProps) {
  const buckets = useBuckets().data;
  const [own, setOwn] = useState(defaultValue);
  return (
    <Select
      required={!none}
      value={value ?? own}
      onChange={({ target }) => {
        setOwn(target.value);
        onChange?.(target.value);
      }}
      {...rest}
    >
      <option value="" disabled={!none}>
        {none ?? (buckets?.length === 0 ? 'No buckets yet' : 'Choose a bucket')}
      </option>
      {buckets?.map((bucket) => (
        <option key={bucket.id} value={bucket.id}>
          {bucket.name}
        </option>
      ))}
    </Select>
  );
}

/** Browses the workspace for one file, or with `multiple` for several. */
export const FilePickerDialog = onDemand<FilePickerDialogProps>(() => import('./file-picker-dialog.js'), null);

/** A button that shows the chosen file's name and opens the dialog. */
export function FilePicker({
  label,
  chosenName,
  onPick,
}: {
  label: string;
  chosenName?: string;
  onPick(file: PickedFile): void;
}) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Search} className="max-w-full self-start" onClick={() => setOpen(true)}>
        <span className="truncate">{chosenName ?? label}</span>
      </Button>
      {open && <FilePickerDialog title={label} onPick={([file]) => onPick(file)} onClose={() => setOpen(false)} />}
    </>
  );
}
