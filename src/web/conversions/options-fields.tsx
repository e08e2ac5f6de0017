import type { ConversionOptions } from '../../contract/conversions.js';
import { EncodingSelect } from '../ui/encoding-select.js';
import { Field, type FormValues, Input, Select } from '../ui/index.js';

const numbers = [
  { name: 'width', label: 'Width', max: 16_384, placeholder: 'As it is' },
  { name: 'height', label: 'Height', max: 16_384, placeholder: 'As it is' },
  { name: 'quality', label: 'Quality', max: 100, placeholder: '1 to 100' },
  { name: 'fps', label: 'Frames a second', max: 30, placeholder: '1 to 30' },
];

/** Those that were filled in. */
export const optionsIn = ({ text }: FormValues): ConversionOptions =>
  Object.fromEntries([
    ...numbers.filter(({ name }) => text(name)).map(({ name }) => [name, Number(text(name))]),
    ...['background', 'effort', 'encoding', 'sheet'].filter(text).map((name) => [name, text(name)]),
    ...(text('delimiter') ? [['delimiter', text('delimiter').replace('tab', '\t')]] : []),
  ]);

/** `initial` holds the options of a try that failed, so that the next one starts from them. */
export function OptionsFields({ initial = {} }: { initial?: ConversionOptions }) {
  const values: Record<string, unknown> = { ...initial };
  const field = (name: string) => ({ name, defaultValue: String(values[name] ?? '').replace('\t', 'tab') });
  return (
    <details open={Object.keys(initial).length > 0}>
      <summary className="w-fit cursor-pointer text-muted hover:text-ink">Options</summary>
      <div className="mt-3 grid grid-cols-2 gap-3 sm:grid-cols-3">
        {numbers.map(({ label, ...input }) => (
          <Field key={input.name} label={label}>
            <Input type="number" min={1} {...input} {...field(input.name)} />
          </Field>
        ))}
        <Field label="Background">
          <Input {...field('background')} maxLength={32} placeholder="#ffffff" />
        </Field>
        <Field label="Effort">
          <Select {...field('effort')}>
            <option value="">Balanced</option>
            <option value="fast">Fast</option>
            <option value="maximum">Smallest file</option>
          </Select>
        </Field>
        <Field label="Encoding">
          <EncodingSelect {...field('encoding')} withDos />
        </Field>
        <Field label="CSV separator">
          <Select {...field('delimiter')}>
            <option value="">Automatic</option>
            <option value=",">Comma</option>
            <option value=";">Semicolon</option>
            <option value="tab">Tab</option>
            <option value="|">Bar</option>
          </Select>
        </Field>
        <Field label="Sheet for CSV">
          <Input {...field('sheet')} maxLength={255} placeholder="The first visible" />
        </Field>
      </div>
    </details>
  );
}
