import type { FileStat } from '../../../contract/files.js';
import { linkTo, nameOf } from '../../app/index.js';
import { html } from '../overview/snippets.js';
import type { Parameters } from './recipe.js';

const maxSide = 8000;

/** An `<img>` for a variant, with a half and a double size beside it, or a preset's own widths. */
export function imageTag(file: FileStat, parameters: Parameters, presetWidths: number[] = []): string {
  const [w = 0, h = 0, pad = 0] = [parameters.w, parameters.h, parameters.pad].map((value) => Number(value ?? 0));
  const sizedTo = (width: number) => ({ w: width, ...(h > 0 && { h: Math.max(1, Math.round((h * width) / w)) }) });
  const isPossible = (width: number) =>
    Object.values(sizedTo(width)).every((side) => side > 2 * pad && side <= maxSide);
  const widths = parameters.preset ? presetWidths : [...new Set([Math.ceil(w / 2), w, 2 * w])].filter(isPossible);
  const linkAt = (size = {}) => html(linkTo(file.objectAssetId, { ...parameters, ...size }));
  const attributes = [
    `src="${linkAt()}"`,
    widths.length > 0 && `srcset="${widths.map((width) => `${linkAt(sizedTo(width))} ${width}w`).join(',\n    ')}"`,
    widths.length > 0 && `sizes="${w ? `(max-width: ${w}px) 100vw, ${w}px` : '100vw'}"`,
    `alt="${html(file.alt ?? nameOf(file.key))}"`,
  ];
  return `<img ${attributes.filter(Boolean).join('\n  ')}>`;
}
