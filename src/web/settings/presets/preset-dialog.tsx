import type { TransformPreset } from '../../../contract/delivery.js';
import { client, mutate } from '../../app/index.js';
import { fits, OperationFields } from '../../file/transform/operation-fields.js';
import { operations, withoutEmptyValues } from '../../file/transform/recipe.js';
import { PresetNameField, WidthsField } from '../../file/transform/save-preset-dialog.js';
import { Field, FormDialog, type FormFields, type FormValues, Input, Select } from '../../ui/index.js';
import { Options } from '../parts.js';

const editable = ['w', 'h', 'fit', 'focus', 'fm', 'q', 'widths', ...operations] as const;
const formats = { auto: 'Automatic', webp: 'WebP', avif: 'AVIF', jpg: 'JPEG', png: 'PNG', '': 'Not set' };

export function PresetDialog({ preset, onClose }: { preset?: TransformPreset; onClose(): void }) {
  const params: TransformPreset['params'] = preset?.params ?? { fm: 'auto' };
  const bind = (name: (typeof editable)[number]) => ({ name, defaultValue: String(params[name] ?? '') });

  async function save({ text, changes }: FormValues) {
    const name = preset?.name ?? text('name');
    const stored = (await client.request('GET /api/platform/transform-presets')).items.find(
      (other) => other.name === name,
    );
    if (!preset && stored) throw new Error(`There is already a preset “${name}”`);
    if (preset && !stored) throw new Error('Someone has deleted this preset');
    const read = (fields: Pick<FormFields, 'text'>) =>
      Object.fromEntries(editable.map((field) => [field, fields.text(field)]));
    // The route replaces the preset, so whatever was not changed here is sent as it is stored now.
    const merged = stored ? { ...stored.params, ...changes(read) } : read({ text });
    const body = withoutEmptyValues<string | number | boolean | number[]>(merged);
    return mutate('PUT /api/platform/transform-presets/{name}', { params: { name }, body });
  }

  return (
    <FormDialog
      title={preset ? `Edit “${preset.name}”` : 'New preset'}
      description={preset && 'Every link that uses it serves the new result.'}
      submitLabel="Save preset"
      onSubmit={save}
      onClose={onClose}
    >
      {!preset && <PresetNameField />}
      <div className="grid grid-cols-2 gap-3">
        <Field label="Width">
          <Input type="number" min={1} max={8000} placeholder="Auto" {...bind('w')} />
        </Field>
        <Field label="Height">
          <Input type="number" min={1} max={8000} placeholder="Auto" {...bind('h')} />
        </Field>
        <Field label="Fit">
          <Select {...bind('fit')}>
            <Options of={fits} />
          </Select>
        </Field>
        <Field label="A crop keeps">
          <Select {...bind('focus')}>
            <Options of={{ '': 'The focal point', auto: 'What stands out', center: 'The centre' }} />
          </Select>
        </Field>
        <Field label="Format">
          <Select {...bind('fm')}>
            <Options of={formats} />
          </Select>
        </Field>
        <Field label="Quality">
          <Input type="number" min={1} max={100} placeholder="82" {...bind('q')} />
        </Field>
        <WidthsField widths={params.widths} />
        <OperationFields bind={bind} />
      </div>
    </FormDialog>
  );
}
