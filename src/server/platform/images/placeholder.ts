import { rgbaToThumbHash } from 'thumbhash';
import { toRaw } from './canvas.js';
import { decodeImage } from './decode.js';
import { factorToFit, scaled } from './geometry.js';
import { unreadable } from './header.js';
import type { Size } from './transform.js';

/** A ThumbHash holds at most seven cosines a side, so a larger sample would only cost time on the main thread. */
const sample = { width: 32, height: 32 };

export interface Placeholder extends Size {
  thumbhash: string;
  color: string;
}

/** Each pixel counts as much as it is opaque. */
function averageColour(rgba: Buffer): string {
  const weighted = (valueAt: (pixel: number) => number) => {
    let sum = 0;
    for (let pixel = 0; pixel < rgba.length; pixel += 4) sum += valueAt(pixel) * (rgba[pixel + 3] as number);
    return sum;
  };
  const weight = weighted(() => 1);
  const channels = [0, 1, 2].map((at) =>
    weight ? Math.round(weighted((pixel) => rgba[pixel + at] as number) / weight) : 255,
  );
  return `#${Buffer.from(channels).toString('hex')}`;
}

/** A picture's size, with what to show while it loads. Throws `ImageError` for one that cannot be decoded. */
export async function placeholderOf(bytes: Buffer): Promise<Placeholder> {
  const { image, header } = await decodeImage(bytes);
  const small = image.resize({ ...scaled(header, factorToFit(header, sample)), fit: 'fill' }).ensureAlpha();
  const { width, height, data } = await toRaw(small).catch((error) => {
    throw unreadable(error);
  });
  const thumbhash = Buffer.from(rgbaToThumbHash(width, height, data)).toString('base64');
  return { width: header.width, height: header.height, thumbhash, color: averageColour(data) };
}
