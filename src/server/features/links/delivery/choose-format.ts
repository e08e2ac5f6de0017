import type { ImageMetadata } from '../../../../contract/files.js';
import type { ImageParameters } from '../../../../contract/image-parameters.js';
import { maxAvifPixels, type OutputFormat } from '../../../platform/images/index.js';
import { isClassic } from './image-parameters.js';

export interface FormatChoice {
  parameters: ImageParameters;
  /** Undefined where the source's header could not be read. */
  header: ImageMetadata | undefined;
  /** The modern formats that the browser takes. */
  accepted: string[];
  /** Of the result. */
  countPixels(header: ImageMetadata): number;
}

const shownEverywhere: Record<string, OutputFormat> = { JPEG: 'jpeg', PNG: 'png', GIF: 'gif' };

export const isNegotiated = ({ fm, auto }: ImageParameters): boolean =>
  fm === 'auto' || Boolean(auto?.includes('format'));

/** The plainest format that keeps transparency and animation. */
const plainest = (header: ImageMetadata | undefined): OutputFormat =>
  header?.animated ? 'gif' : header?.mode.endsWith('A') ? 'png' : 'jpeg';

export function chooseFormat({ parameters, header, accepted, countPixels }: FormatChoice): OutputFormat {
  const { fm, auto } = parameters;
  const fitsAvif = () => header !== undefined && !header.animated && countPixels(header) <= maxAvifPixels;
  const negotiates = isNegotiated(parameters);
  if (negotiates && accepted.includes('avif') && fitsAvif()) return 'avif';
  if (negotiates && accepted.includes('webp')) return 'webp';

  if (fm === 'auto') return plainest(header);
  if (fm) return fm === 'jpg' ? 'jpeg' : fm;
  if (isClassic(parameters)) return 'jpeg';
  if (!negotiates && header?.format === 'WEBP') return 'webp';
  if (!negotiates && header?.format === 'AVIF') return fitsAvif() ? 'avif' : 'webp';
  return (!auto?.includes('compress') && shownEverywhere[header?.format ?? '']) || plainest(header);
}
