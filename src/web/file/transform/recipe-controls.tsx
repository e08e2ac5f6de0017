import type { TransformPreset } from '../../../contract/delivery.js';
import type { FileStat } from '../../../contract/files.js';
import { Button, Field, Input, Select } from '../../ui/index.js';
import { fits, OperationFields, optionsOf } from './operation-fields.js';
import { crops, type Recipe, shapes } from './recipe.js';

const formats = { auto: 'Automatic', webp: 'WebP', avif: 'AVIF', jpg: 'JPEG', png: 'PNG' };

interface RecipeControlsProps {
  file: FileStat;
  presets: TransformPreset[];
  recipe: Recipe;
  onChange(recipe: Recipe): void;
}

export function RecipeControls({ file, presets, recipe, onChange }: RecipeControlsProps) {
  const bind = (name: keyof Recipe) => ({
    value: recipe[name],
    onChange: ({ target }: { target: { value: string } }) => onChange({ ...recipe, [name]: target.value }),
  });
  const choose = (name: keyof Recipe, options: Record<string, string>, disabled = false) => (
    <Select {...bind(name)} disabled={disabled}>
      {optionsOf(options)}
    </Select>
  );
  return (
    <>
      {presets.length > 0 && (
        <Field label="Preset">
          {choose('preset', { '': 'None', ...Object.fromEntries(presets.map(({ name }) => [name, name])) })}
        </Field>
      )}
      {file.contentType === 'application/pdf' && (
        <Field label="Page">
          <Input type="number" required min={1} max={file.pages ?? undefined} {...bind('page')} />
        </Field>
      )}
      {file.contentType.startsWith('video/') && (
        <Field label="Frame, at seconds">
          <Input type="number" required step="any" min={0} max={file.duration ?? undefined} {...bind('at')} />
        </Field>
      )}
      <fieldset
        hidden={recipe.preset !== ''}
        disabled={recipe.preset !== ''}
        className="grid min-w-0 grid-cols-2 gap-3"
      >
        <div className="col-span-2 flex flex-wrap gap-1.5">
          {Object.entries(shapes).map(([name, shape]) => (
            <Button key={name} size="sm" onClick={() => onChange({ ...recipe, ...shape })}>
              {name}
            </Button>
          ))}
        </div>
        <Field label="Width">
          <Input type="number" min={1} max={8000} placeholder="Auto" {...bind('w')} />
        </Field>
        <Field label="Height">
          <Input type="number" min={1} max={8000} placeholder="Auto" {...bind('h')} />
        </Field>
        <Field label="Fit">{choose('fit', fits, !recipe.w || !recipe.h)}</Field>
        <Field label="Keep in view">
          {choose('focus', { '': 'The focal point', auto: 'What stands out' }, !crops(recipe))}
        </Field>
        <Field label="Format">{choose('fm', formats)}</Field>
        <Field label="Quality">
          <Input type="number" min={1} max={100} disabled={recipe.fm === 'png'} {...bind('q')} />
        </Field>
        <OperationFields bind={bind} />
      </fieldset>
    </>
  );
}
