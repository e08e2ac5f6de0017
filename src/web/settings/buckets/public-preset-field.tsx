import { useApi } from '../../app/index.js';
import { Field, Select } from '../../ui/index.js';

export function PublicPresetField({ saved }: { saved: string | null | undefined }) {
  const presets = useApi('GET /api/platform/transform-presets').data?.items ?? [];
  // The saved one is there before the list is, so that the form never takes it for unset.
  const names = new Set([...(saved ? [saved] : []), ...presets.map(({ name }) => name)]);
  return (
    <Field
      label="The public gets pictures through"
      hint="With a preset, such as one with a watermark, only members and signed links reach the originals."
    >
      <Select name="public_preset" defaultValue={saved ?? ''} className="max-w-72">
        <option value="">No preset: as they are</option>
        {[...names].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </Field>
  );
}
