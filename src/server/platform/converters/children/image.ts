import { readFile, writeFile } from 'node:fs/promises';
import type { Sharp } from 'sharp';
import type { ConversionOptions } from '../../../../contract/conversions.js';
import { errorMessage } from '../../errors.js';
import { isAvifSequence } from '../../images/engine.js';
import { type DecodedImage, decodeImage, ImageError } from '../../images/index.js';
import { pngChunks } from '../../images/stated-colour.js';
import { ConversionError, unreadable } from '../conversion-error.js';
import { handleRequest, warn } from './child.js';
import { encodeImage } from './encode-image.js';

const maxPixels = 100_000_000;
const maxIconSide = 256;

function flatten(image: Sharp, background: string): void {
  try {
    image.flatten({ background: /^([0-9a-f]{3}){1,2}$/i.test(background) ? `#${background}` : background });
  } catch {
    throw new ConversionError('invalid_option', `The background "${background}" is not a colour, such as #ffffff`);
  }
}

/** The picture fits inside the box that was asked for, and keeps its shape. */
function scaleFor(size: { width: number; height: number }, { width, height }: ConversionOptions, isIcon: boolean) {
  const asked = Math.min((width ?? Infinity) / size.width, (height ?? Infinity) / size.height);
  return Math.min(
    Number.isFinite(asked) ? asked : 1,
    isIcon ? maxIconSide / Math.max(size.width, size.height) : Infinity,
  );
}

/** What librsvg draws in black, or not at all: CSS variables, newer colours, and HTML inside the drawing. */
const browserOnly = /\b(var\(\s*--|(oklch|oklab|lab|lch|color|color-mix|light-dark)\()|<foreignObject\b/;

function warnOfLostFrames(bytes: Buffer, { format, frames, animated }: DecodedImage['header'], kept: number): void {
  const isAnimation = animated || isAvifSequence(bytes) || (format === 'png' && pngChunks(bytes).has('acTL'));
  if (isAnimation && kept === 1) warn('content_left_out', 'Only the first frame of the animation was kept.');
  else if (frames > kept) warn('content_left_out', `Only the first of ${frames} pages was kept.`);
}

/** Resolves with the size to draw at, in place of writing anything, if the picture is left to Chromium. */
await handleRequest(async ({ input, inputFormat, output, outputFormat, options, canDraw }) => {
  try {
    const animated = outputFormat === 'gif' || outputFormat === 'webp';
    const bytes = await readFile(input);
    const { image, header, frames } = await decodeImage(bytes, { animated });
    warnOfLostFrames(bytes, header, frames);
    // The job's own limit on time holds in its place.
    image.timeout({ seconds: 0 });
    const scale = scaleFor(header, options, outputFormat === 'ico');
    const scaled = (side: number) => Math.max(1, Math.round(side * scale));
    const width = scaled(header.width);
    const height = scaled(header.height);
    if (width * height * frames > maxPixels) {
      throw new ConversionError('output_limit', `${width}x${height} pixels is over ${maxPixels / 1e6} megapixels`);
    }
    if (header.format === 'svg' && browserOnly.test(bytes.toString('latin1'))) {
      if (canDraw) return { width, height };
      warn('approximated', 'The drawing uses CSS or HTML that needs Chromium, so parts may be black or missing.');
    }
    if (scale !== 1) image.resize(width, height, { fit: 'fill' });
    const background = options.background === 'transparent' ? undefined : options.background;
    if (background || outputFormat === 'jpg' || outputFormat === 'bmp') flatten(image, background || 'white');
    await writeFile(output, await encodeImage(image, outputFormat, options));
  } catch (error) {
    if (error instanceof ConversionError || /out of memory/i.test(errorMessage(error))) throw error;
    const [cause = ''] = errorMessage(error).split('\n');
    if (/megapixels|too large for/.test(cause)) throw new ConversionError('input_limit', cause);
    if (/unsupported image format/.test(cause)) throw unreadable(inputFormat);
    throw error instanceof ImageError ? new ConversionError('invalid_input', cause) : unreadable(inputFormat, cause);
  }
});
