import { client, mutate } from '../../app/index.js';
import { Field, FormDialog, type FormValues, Input } from '../../ui/index.js';
import type { Parameters } from './recipe.js';

export const PresetNameField = () => (
  <Field label="Name" hint="Letters, digits, hyphens and underscores.">
    <Input name="name" required maxLength={64} pattern="[\w\-]+" autoCapitalize="none" placeholder="thumbnail" />
  </Field>
);

export const WidthsField = ({ widths }: { widths?: number[] | undefined }) => (
  <Field
    label="Other sizes"
    hint="Optional. Widths in pixels that a link may ask for with this preset."
    className="col-span-2"
  >
    <Input
      name="widths"
      pattern=" *\d+( *, *\d+)* *"
      title="Numbers with commas between them"
      placeholder="320, 640, 1280"
      defaultValue={widths?.join(', ')}
    />
  </Field>
);

interface SavePresetProps {
  parameters: Parameters;
  onSaved(name: string): void;
  onClose(): void;
}

export function SavePresetDialog({ parameters, onSaved, onClose }: SavePresetProps) {
  async function save({ text }: FormValues) {
    const name = text('name');
    const { items } = await client.request('GET /api/platform/transform-presets');
    if (items.some((preset) => preset.name === name)) throw new Error(`There is already a preset “${name}”`);
    const body = { ...parameters, ...(text('widths') && { widths: text('widths') }) };
    await mutate('PUT /api/platform/transform-presets/{name}', { params: { name }, body });
    onSaved(name);
  }
  return (
    <FormDialog
      title="Save as preset"
      description="Any picture of this workspace can then use these settings by name."
      submitLabel="Save preset"
      onSubmit={save}
      onClose={onClose}
    >
      <PresetNameField />
      <WidthsField />
    </FormDialog>
  );
}
