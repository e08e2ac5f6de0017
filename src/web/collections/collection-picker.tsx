import { useApi } from '../app/index.js';
import { Select } from '../ui/index.js';

interface CollectionPickerProps {
  value: string | null;
  /** The words for choosing no collection. */
  none: string;
  onChange(id: string | null): void;
}

export function CollectionPicker({ value, none, onChange }: CollectionPickerProps) {
  return (
    <Select value={value ?? ''} onChange={({ target }) => onChange(target.value || null)}>
      <option value="">{none}</option>
      {useApi('GET /api/collections').data?.items.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}
