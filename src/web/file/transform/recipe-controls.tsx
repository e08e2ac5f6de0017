import { useApi } from '../../app/index.js';
import { Button, Field, Input, Select } from '../../ui/index.js';
import { crops, type Recipe, shapes } from './recipe.js';

const formats = { auto: 'Automatic', webp: 'WebP', avif: 'AVIF', jpg: 'JPEG', png: 'PNG' };

export function RecipeControls({ recipe, onChange }: { recipe: Recipe; onChange(recipe: Recipe): void }) {
  const presets = useApi('GET /api/platform/transform-presets').data?.items ?? [];
  const bind = (name: keyof Recipe) => ({
    value: recipe[name],
    onChange: ({ target }: { target: { value: string } }) => onChange({ ...recipe, [name]: target.value }),
  });
  const choose = (name: keyof Recipe, options: Record<string, string>, disabled = false) => (
    <Select {...bind(name)} disabled={disabled}>
      {Object.entries(options).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
  return (
    <>
      {presets.length > 0 && (
        <Field label="Preset">
          {choose('preset', { '': 'None', ...Object.fromEntries(presets.map(({ name }) => [name, name])) })}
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
        <Field label="Fit">{choose('fit', { '': 'Fit inside', cover: 'Crop to fill' }, !recipe.w || !recipe.h)}</Field>
        <Field label="Keep in view">
          {choose('focus', { '': 'The focal point', auto: 'What stands out' }, !crops(recipe))}
        </Field>
        <Field label="Format">{choose('fm', formats)}</Field>
        <Field label="Quality">
          <Input type="number" min={30} max={95} disabled={recipe.fm === 'png'} {...bind('q')} />
        </Field>
      </fieldset>
    </>
  );
}
