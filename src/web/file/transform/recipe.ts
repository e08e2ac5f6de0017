import type { FocalPoint } from '../../../contract/delivery.js';

/** The playground's controls, as typed. An empty value leaves its parameter out. */
export type Recipe = Record<'w' | 'h' | 'fit' | 'focus' | 'fm' | 'q' | 'preset', string>;

export const firstRecipe: Recipe = { w: '600', h: '600', fit: 'cover', focus: '', fm: 'auto', q: '82', preset: '' };

export const shapes = {
  Square: { w: '600', h: '600', fit: 'cover' },
  'Social card': { w: '1200', h: '630', fit: 'cover' },
  Portrait: { w: '600', h: '800', fit: 'cover' },
  'Web page': { w: '1280', h: '', fit: '' },
};

export const crops = ({ w, h, fit, preset }: Recipe): boolean => !preset && fit === 'cover' && w !== '' && h !== '';

/** `point` is a focal point that is not saved, and so must travel in the link. */
export function parametersOf(
  recipe: Recipe,
  point: FocalPoint | undefined,
): Record<string, string | number | undefined> {
  const { w, h, fit, focus, fm, q, preset } = recipe;
  if (preset) return { preset };
  const aim = focus ? { focus } : { 'fp-x': point?.x, 'fp-y': point?.y };
  return { w, h, ...(crops(recipe) && { fit, ...aim }), fm, q: q === firstRecipe.q || fm === 'png' ? undefined : q };
}

/** The part of a picture that a crop keeps, in fractions: centred on the point as far as the edges allow. */
export function cropWindow(pictureRatio: number, cropRatio: number, { x, y }: FocalPoint) {
  const width = Math.min(1, cropRatio / pictureRatio);
  const height = Math.min(1, pictureRatio / cropRatio);
  const start = (centre: number, length: number) => Math.max(0, Math.min(1 - length, centre - length / 2));
  return { left: start(x, width), top: start(y, height), width, height };
}
