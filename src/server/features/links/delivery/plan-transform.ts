import type { FocalPoint } from '../../../../contract/delivery.js';
import type { ImageParameters } from '../../../../contract/image-parameters.js';
import { isCropping, type Placement, type Transform } from '../../../platform/images/index.js';
import { defaultTextSize, isClassic } from './image-parameters.js';
import { readAlignment, readColour, readCrop, readRadii, readRatio, readRegion } from './parameter-values.js';

export type Shape = Pick<Transform, 'width' | 'height' | 'ratio' | 'scale' | 'fit' | 'allowUpscale' | 'focus'>;
export type Edits = Omit<Transform, keyof Shape | 'format' | 'quality'>;

export const roundFocalPoint = ({ x, y }: FocalPoint): FocalPoint => ({
  x: Number(x.toFixed(4)),
  y: Number(y.toFixed(4)),
});

/** `saved` where the crop follows the file's focal point. */
function focusOf(parameters: ImageParameters): Transform['focus'] | 'saved' {
  const { crop, focus, 'fp-x': x, 'fp-y': y, orient, rect, trim, rot } = parameters;
  const mode = crop === undefined ? undefined : readCrop(crop, 'crop');
  if (focus === 'auto') return focus;
  if (mode && mode !== 'focalpoint') return mode;
  if (x !== undefined || y !== undefined) return roundFocalPoint({ x: x ?? 0.5, y: y ?? 0.5 });
  if (focus === 'center' && !isClassic(parameters)) return focus;
  // The saved point lies on the whole picture, which these have cut or turned.
  return orient || rect || trim || rot ? 'center' : 'saved';
}

/** The box, and how the picture meets it. Spellings that mean the same come out the same. */
export function shapeOf(
  parameters: ImageParameters,
  savedFocus: FocalPoint | undefined,
): { shape: Shape; usesSavedFocus: boolean } {
  const { w, h, ar, fit: given = 'max', dpr = 1, allowUpscale = false } = parameters;
  const density = isClassic(parameters) ? 1 : dpr;
  const side = (length: number | undefined) => length && Math.max(1, Math.round(length * density));
  const hasBox = Boolean((w && h) || ar);
  const named = given === 'contain' || given === 'inside' || given === 'outside' ? 'max' : given;
  // With one side nothing is cut, padded or stretched: all that matters is how far the picture may grow.
  const unboxed = { max: 'max', min: 'max', fillmax: 'max', cover: 'cover' } as const;
  const fit = hasBox ? named : w || h ? (unboxed[named as keyof typeof unboxed] ?? 'clip') : 'max';
  const wanted = hasBox && isCropping(fit) ? focusOf(parameters) : 'center';
  const shape = {
    width: side(w),
    height: side(h),
    ratio: ar === undefined ? undefined : readRatio(ar, 'ar'),
    scale: w || h ? 1 : dpr,
    fit,
    allowUpscale: fit === 'cover' && allowUpscale,
    focus: wanted === 'saved' ? (savedFocus ?? 'center') : wanted,
  };
  return { shape, usesSavedFocus: wanted === 'saved' && savedFocus !== undefined };
}

/** What is done besides resizing. Whatever would change nothing is left undefined. */
export function editsOf(given: ImageParameters): Edits {
  const { dpr = 1, rect, trim, rot = 0, txt, mark, bg, 'corner-radius': corners, 'trim-color': trimColour } = given;
  const pixels = (length: number) => Math.round(length * dpr);
  const placed = (alignment = 'bottom,right', pad = 0): Placement => {
    const { x = 1, y = 1 } = readAlignment(alignment, 'align');
    return { x, y, pad: pixels(pad) };
  };
  const markWidth = () => {
    const { 'mark-w': width, 'mark-scale': percent } = given;
    if (percent) return { share: percent / 100 };
    return width === undefined ? undefined : width < 1 ? { share: width } : { pixels: pixels(width) };
  };
  const radii = corners === undefined ? [] : readRadii(corners, 'corner-radius').map(pixels);
  return {
    orient: given.orient as Edits['orient'],
    region: rect === undefined ? undefined : readRegion(rect, 'rect'),
    trim: trim && {
      colour: trimColour === undefined ? undefined : readColour(trimColour, 'trim-color'),
      // `auto` allows for the noise that compression leaves in a border.
      tolerance: given['trim-tol'] ?? (trim === 'auto' ? 12 : 0),
    },
    rotation: rot % 360 === 0 ? undefined : { degrees: rot, pivots: given['rot-type'] === 'pivot' },
    pad: pixels(given.pad ?? 0) || undefined,
    flip: given.flip,
    saturation: given.sat || undefined,
    sharpen: given.sharp || undefined,
    blur: given.blur || undefined,
    text:
      txt === undefined
        ? undefined
        : {
            ...placed(given['txt-align'], given['txt-pad'] ?? 10),
            content: txt,
            size: Math.max(1, pixels(given['txt-size'] ?? defaultTextSize)),
            colour: readColour(given['txt-color'] ?? 'black', 'txt-color'),
          },
    mark:
      mark === undefined
        ? undefined
        : {
            ...placed(given['mark-align'], given['mark-pad'] ?? 5),
            width: markWidth(),
            scale: dpr,
            opacity: (given['mark-alpha'] ?? 100) / 100,
          },
    cornerRadii: radii.some(Boolean) ? radii : undefined,
    background: bg === undefined ? undefined : readColour(bg, 'bg'),
  };
}
