import { Field, Input } from '../ui/index.js';

const MiB = 1024 ** 2;

export interface Limits {
  types: string;
  /** As typed, in MiB. */
  size: string;
}

/** The size is exact, so that saving an untouched field changes nothing. */
export const limitsOf = (given?: { acceptedTypes: string[]; maxBytes: number }): Limits => ({
  types: given?.acceptedTypes.join(', ') ?? '',
  size: String(given ? given.maxBytes / MiB : 25),
});

export const bytesOf = ({ size }: Limits): number => Math.round(Number(size) * MiB);

export function LimitFields({ value, onChange }: { value: Limits; onChange(change: Partial<Limits>): void }) {
  return (
    <div className="grid gap-4 sm:grid-cols-[2fr_1fr]">
      <Field label="Accepted types" hint="Such as image/*, .pdf or text/csv. Empty takes any.">
        <Input
          name="acceptedTypes"
          value={value.types}
          autoCapitalize="none"
          onChange={({ target }) => onChange({ types: target.value })}
        />
      </Field>
      <Field label="Largest file (MiB)">
        <Input
          name="maxBytes"
          type="number"
          required
          min={0}
          step="any"
          value={value.size}
          onChange={({ target }) => onChange({ size: target.value })}
        />
      </Field>
    </div>
  );
}
