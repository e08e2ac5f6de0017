import { fileURLToPath } from 'node:url';
import type { OverlayOptions } from 'sharp';
import { openRaw, type RawImage, toRaw } from './canvas.js';
import { decodeImage } from './decode.js';
import { cornerOf, factorToFit, pixelsOf, scaled, spaceWithin } from './geometry.js';
import type { Area, Placement, Size, Transform } from './transform.js';

/** The build puts it there. */
const fontfile = fileURLToPath(new URL('./fonts/DejaVuSans.ttf', import.meta.url));

const place = ({ data, ...raw }: RawImage, space: Area, placement: Placement): OverlayOptions => ({
  input: data,
  raw,
  ...cornerOf(raw, space, placement),
});

/** A watermark is shrunk to fit, and so never drops out of a small picture. */
export async function markOverlay(
  bytes: Buffer,
  picture: Size,
  mark: NonNullable<Transform['mark']>,
): Promise<OverlayOptions> {
  const { image, header } = await decodeImage(bytes);
  const space = spaceWithin(picture, mark);
  const wanted = mark.width ? pixelsOf(mark.width, picture.width) / header.width : mark.scale;
  const size = scaled(header, Math.min(wanted, factorToFit(header, space)));
  const opaque = await toRaw(image.resize({ ...size, fit: 'fill' }).ensureAlpha());
  return place(await toRaw((await openRaw(opaque)).linear([1, 1, 1, mark.opacity], [0, 0, 0, 0])), space, mark);
}

/** Text wraps at the picture's width, and is shrunk if it is still too large. */
export async function textOverlay(picture: Size, text: NonNullable<Transform['text']>): Promise<OverlayOptions> {
  const space = spaceWithin(picture, text);
  const { r, g, b, alpha } = text.colour;
  // Pango reads markup, so the text must be escaped.
  const content = text.content.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const drawing = (await import('sharp')).default({
    text: {
      text: `<span foreground="#${Buffer.from([r, g, b]).toString('hex')}">${content}</span>`,
      font: `DejaVu Sans ${text.size}`,
      fontfile,
      // At this density a point is a pixel.
      dpi: 72,
      width: Math.max(space.width, 4 * text.size),
      wrap: 'word-char',
      align: text.x === 0 ? 'left' : text.x === 1 ? 'right' : 'centre',
      rgba: true,
    },
  });
  const drawn = await toRaw(drawing);
  const size = scaled(drawn, Math.min(1, factorToFit(drawn, space)));
  const fitted = (await openRaw(drawn)).resize({ ...size, fit: 'fill' }).linear([1, 1, 1, alpha], [0, 0, 0, 0]);
  return place(await toRaw(fitted), space, text);
}

/** For each rounded corner, a small picture that erases what lies outside its arc. */
export function cornerMasks({ width, height }: Size, radii: number[]): OverlayOptions[] {
  return radii.flatMap((wanted, corner) => {
    const radius = Math.min(wanted, Math.floor(Math.min(width, height) / 2));
    if (radius === 0) return [];
    const isRight = corner % 2 === 1;
    const isBottom = corner >= 2;
    const mirror = `translate(${isRight ? radius : 0} ${isBottom ? radius : 0}) scale(${isRight ? -1 : 1} ${isBottom ? -1 : 1})`;
    const outside = `<path transform="${mirror}" d="M0 0H${radius}A${radius} ${radius} 0 0 0 0 ${radius}Z"/>`;
    return {
      input: Buffer.from(
        `<svg xmlns="http://www.w3.org/2000/svg" width="${radius}" height="${radius}">${outside}</svg>`,
      ),
      blend: 'dest-out',
      left: isRight ? width - radius : 0,
      top: isBottom ? height - radius : 0,
    };
  });
}
