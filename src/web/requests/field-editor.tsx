import { ArrowDown, ArrowUp, Trash2, X } from 'lucide-react';
import type { RequestedFile } from '../../contract/request-forms.js';
import { BucketPicker, FilePicker } from '../app/index.js';
import { bytesOf, LimitFields, limitsOf } from '../intake/limit-fields.js';
import { splitList } from '../intake/type-rules.js';
import { useFileName } from '../intake/use-file-name.js';
import { Checkbox, Field, IconButton, Input } from '../ui/index.js';

let lastKey = 0;

export const draftOf = (file?: RequestedFile) => ({
  key: ++lastKey,
  id: file?.id,
  label: file?.label ?? '',
  description: file?.description ?? '',
  required: file?.required ?? true,
  bucketId: file?.bucketId ?? '',
  replacementAssetId: file?.replacementAssetId ?? null,
  ...limitsOf(file),
});
export type Draft = ReturnType<typeof draftOf>;

export function requestedFileOf(draft: Draft) {
  const { id, label, description, required, bucketId, replacementAssetId } = draft;
  const limits = { acceptedTypes: splitList(draft.types), maxBytes: bytesOf(draft) };
  return { id, label, description, required, bucketId, replacementAssetId, ...limits };
}

interface FieldEditorProps {
  draft: Draft;
  index: number;
  count: number;
  disabled: boolean;
  onChange(change: Partial<Draft>): void;
  onMove(to: number): void;
  onRemove(): void;
}

export function FieldEditor({ draft, index, count, disabled, onChange, onMove, onRemove }: FieldEditorProps) {
  const targetName = useFileName(draft.replacementAssetId);
  const title = `File ${index + 1}`;
  return (
    <fieldset aria-label={title} disabled={disabled} className="flex min-w-0 flex-col gap-4 rounded-lg border p-4 pt-3">
      <div className="-mr-1.5 -mb-2 flex items-center">
        <p className="flex-1 text-xs font-medium text-muted">{title}</p>
        <IconButton icon={ArrowUp} label="Move up" disabled={index === 0} onClick={() => onMove(index - 1)} />
        <IconButton
          icon={ArrowDown}
          label="Move down"
          disabled={index === count - 1}
          onClick={() => onMove(index + 1)}
        />
        <IconButton icon={Trash2} label="Remove" disabled={count === 1} onClick={onRemove} />
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Label">
          <Input
            name="label"
            required
            maxLength={200}
            value={draft.label}
            onChange={({ target }) => onChange({ label: target.value })}
          />
        </Field>
        <Field label="Description (optional)">
          <Input
            name="description"
            maxLength={2000}
            value={draft.description}
            onChange={({ target }) => onChange({ description: target.value })}
          />
        </Field>
      </div>
      <LimitFields value={draft} onChange={onChange} />
      <div className="grid items-end gap-4 sm:grid-cols-2">
        <Field label="Bucket">
          <BucketPicker
            value={draft.bucketId}
            onChange={(bucketId) => onChange({ bucketId, replacementAssetId: null })}
          />
        </Field>
        <div className="flex min-w-0 gap-1">
          <div className="min-w-0">
            <FilePicker
              label="Replace an existing file"
              chosenName={targetName && `Replaces ${targetName}`}
              onPick={({ assetId, bucketId }) => onChange({ bucketId, replacementAssetId: assetId })}
            />
          </div>
          {draft.replacementAssetId && (
            <IconButton
              icon={X}
              label="Add as a new file instead"
              onClick={() => onChange({ replacementAssetId: null })}
            />
          )}
        </div>
      </div>
      <Checkbox
        label="Required"
        checked={draft.required}
        onChange={({ target }) => onChange({ required: target.checked })}
      />
    </fieldset>
  );
}
