import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FilePicker, useApi } from '../../app/index.js';
import { Field, IconButton, Input, Select } from '../../ui/index.js';
import type { Operation } from './recipe.js';

type Change = { target: { value: string } };

/** Gives a control its value: as `value` and `onChange`, or as `name` and `defaultValue`. */
export type Bind = (name: Operation) => {
  name?: string;
  value?: string;
  defaultValue?: string;
  onChange?(change: Change): void;
};

const places = {
  '': 'Bottom right',
  'bottom,center': 'Bottom',
  'bottom,left': 'Bottom left',
  'middle,center': 'Middle',
  'top,left': 'Top left',
  'top,center': 'Top',
  'top,right': 'Top right',
};

export const fits = {
  '': 'Fit inside',
  cover: 'Crop to fill',
  crop: 'Crop, enlarging freely',
  fill: 'Pad to fill',
  scale: 'Stretch',
};

export const optionsOf = (options: Record<string, string>) =>
  Object.entries(options)
    .sort(([a], [b]) => Number(a !== '') - Number(b !== ''))
    .map(([value, label]) => (
      <option key={value} value={value}>
        {label}
      </option>
    ));

function MarkField({ name, value, defaultValue = '', onChange }: ReturnType<Bind>) {
  const [own, setOwn] = useState(defaultValue);
  const assetId = value ?? own;
  const file = useApi(
    'GET /api/assets/object/{asset_id}/stat',
    { params: { asset_id: assetId } },
    { enabled: assetId !== '' },
  );
  function choose(chosen: string) {
    setOwn(chosen);
    onChange?.({ target: { value: chosen } });
  }
  return (
    <div className="col-span-2 flex min-w-0 items-center gap-1">
      <input type="hidden" name={name} value={assetId} />
      <FilePicker
        label="Choose a watermark"
        chosenName={assetId ? (file.data?.key ?? (file.isError ? 'A file that is gone' : '…')) : undefined}
        onPick={(picked) => choose(picked.assetId)}
      />
      {assetId && <IconButton icon={X} label="Remove the watermark" onClick={() => choose('')} />}
    </div>
  );
}

function Group({ title, isSet, children }: { title: string; isSet: boolean; children: ReactNode }) {
  const [startsOpen] = useState(isSet);
  return (
    <details open={startsOpen} className="col-span-2 min-w-0 border-t pt-2.5">
      <summary className="cursor-pointer font-medium">{title}</summary>
      <div className="grid grid-cols-2 gap-3 pt-3">{children}</div>
    </details>
  );
}

/** The controls for what is done to a picture besides resizing, for a grid of two columns. */
export function OperationFields({ bind }: { bind: Bind }) {
  const isSet = (...names: Operation[]) => names.some((name) => bind(name).value || bind(name).defaultValue);
  const figure = (name: Operation, label: string, min: number, max: number, placeholder: string) => (
    <Field label={label}>
      <Input
        type="number"
        step={/^(rot|sharp)$/.test(name) ? 'any' : 1}
        {...{ min, max, placeholder }}
        {...bind(name)}
      />
    </Field>
  );
  const choice = (name: Operation, label: string, options: Record<string, string>) => (
    <Field label={label}>
      <Select {...bind(name)}>{optionsOf(options)}</Select>
    </Field>
  );
  const colour = (name: Operation, label: string, placeholder: string) => (
    <Field label={label}>
      <Input
        pattern="[a-zA-Z]+|#?[\da-fA-F]{3,8}"
        title="A name such as white, or hex digits such as f5f5f5"
        autoCapitalize="none"
        placeholder={placeholder}
        {...bind(name)}
      />
    </Field>
  );
  return (
    <>
      <Group title="Edges and background" isSet={isSet('trim', 'pad', 'bg', 'corner-radius')}>
        {choice('trim', 'Plain border', { '': 'Keep', auto: 'Remove' })}
        {figure('pad', 'Padding', 0, 2000, '0')}
        {colour('bg', 'Background', 'None')}
        <Field label="Corner radius">
          <Input inputMode="numeric" pattern="\d+((,\d+){3})?" placeholder="0" {...bind('corner-radius')} />
        </Field>
      </Group>
      <Group title="Turn and adjust" isSet={isSet('orient', 'rot', 'flip', 'sat', 'sharp', 'blur')}>
        {choice('orient', 'Turn', { '': 'No', 90: 'Right', 180: 'Upside down', 270: 'Left' })}
        {figure('rot', 'Straighten, degrees', 0, 359, '0')}
        {choice('flip', 'Mirror', { '': 'No', h: 'Left to right', v: 'Top to bottom', hv: 'Both ways' })}
        {figure('sat', 'Saturation', -100, 100, '0')}
        {figure('sharp', 'Sharpen', 0, 100, '0')}
        {figure('blur', 'Blur', 0, 2000, '0')}
      </Group>
      <Group title="Watermark" isSet={isSet('mark')}>
        <MarkField {...bind('mark')} />
        {choice('mark-align', 'Watermark’s place', places)}
        {figure('mark-scale', 'Size, %', 1, 100, 'Its own')}
        {figure('mark-alpha', 'Opacity, %', 1, 100, '100')}
        {figure('mark-pad', 'Margin', 0, 2000, '5')}
      </Group>
      <Group title="Text" isSet={isSet('txt')}>
        <Field label="Words" className="col-span-2">
          <Input maxLength={500} {...bind('txt')} />
        </Field>
        {choice('txt-align', 'Text’s place', places)}
        {figure('txt-size', 'Text size', 1, 500, '12')}
        {colour('txt-color', 'Text colour', 'black')}
      </Group>
    </>
  );
}
