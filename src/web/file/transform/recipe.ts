import type { FocalPoint } from '../../../contract/delivery.js';

export const operations = [
  ...(['trim', 'pad', 'bg', 'corner-radius', 'orient', 'rot', 'flip', 'sat', 'sharp', 'blur'] as const),
  ...([
    'mark',
    'mark-align',
    'mark-scale',
    'mark-alpha',
    'mark-pad',
    'txt',
    'txt-align',
    'txt-size',
    'txt-color',
  ] as const),
];
export type Operation = (typeof operations)[number];

/** The playground's controls, as typed. An empty value leaves its parameter out. */
export type Recipe = Record<'w' | 'h' | 'fit' | 'focus' | 'fm' | 'q' | 'preset' | 'page' | 'at' | Operation, string>;

export type Parameters = Record<string, string | number>;

const usualQuality = '82';

export const firstRecipe = (contentType: string): Recipe => ({
  ...(Object.fromEntries(operations.map((name) => [name, ''])) as Record<Operation, string>),
  ...(contentType.startsWith('image/') ? shapes.Square : { w: '600', h: '', fit: '' }),
  focus: '',
  fm: 'auto',
  q: usualQuality,
  preset: '',
  page: contentType === 'application/pdf' ? '1' : '',
  at: contentType.startsWith('video/') ? '0' : '',
});

export const shapes = {
  Square: { w: '600', h: '600', fit: 'cover' },
  'Padded square': { w: '600', h: '600', fit: 'fill', bg: 'white' },
  'Social card': { w: '1200', h: '630', fit: 'cover' },
  Portrait: { w: '600', h: '800', fit: 'cover' },
  'Web page': { w: '1280', h: '', fit: '' },
};

export const crops = ({ w, h, fit, preset }: Recipe): boolean =>
  !preset && (fit === 'cover' || fit === 'crop') && w !== '' && h !== '';

/** Leaves out what is empty, and the details of a watermark or a text that is not there. */
export function withoutEmptyValues<Value>(values: Record<string, Value | undefined>): Record<string, Value> {
  const isSet = (name: string) => String(values[name] ?? '').trim() !== '';
  const isNeeded = (name: string) => isSet(name) && isSet(/^(mark|txt|trim|rot)-/.exec(name)?.[1] ?? name);
  return Object.fromEntries(Object.entries(values).filter(([name]) => isNeeded(name))) as Record<string, Value>;
}

/** `point` is a focal point that is not saved, and so must travel in the link. */
export function parametersOf(recipe: Recipe, point: FocalPoint | undefined): Parameters {
  const { w, h, fit, focus, fm, q, preset, page, at, ...edits } = recipe;
  if (preset) return withoutEmptyValues({ preset, page, at });
  const aim = focus ? { focus } : { 'fp-x': point?.x, 'fp-y': point?.y };
  const quality = q === usualQuality || fm === 'png' ? undefined : q;
  return withoutEmptyValues<string | number>({
    page,
    at,
    w,
    h,
    fit: w && h && fit,
    ...(crops(recipe) && aim),
    ...edits,
    fm,
    q: quality,
  });
}

/** The part of a picture that a crop keeps, in fractions: centred on the point as far as the edges allow. */
export function cropWindow(pictureRatio: number, cropRatio: number, { x, y }: FocalPoint) {
  const width = Math.min(1, cropRatio / pictureRatio);
  const height = Math.min(1, pictureRatio / cropRatio);
  const start = (centre: number, length: number) => Math.max(0, Math.min(1 - length, centre - length / 2));
  return { left: start(x, width), top: start(y, height), width, height };
}
