import type { Channels, Sharp } from 'sharp';
import { maxSeconds, openImage } from './engine.js';
import type { Size } from './transform.js';

export interface RawImage extends Size {
  data: Buffer;
  channels: Channels;
}

export async function toRaw(image: Sharp): Promise<RawImage> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height, channels: info.channels };
}

export async function openRaw({ data, ...raw }: RawImage & { pageHeight?: number }): Promise<Sharp> {
  return (await openImage(data, { raw, animated: raw.pageHeight !== undefined })).timeout({ seconds: maxSeconds });
}

/**
 * A picture on its way through a render. sharp runs a pipeline's operations in an order of its own, whatever the
 * order of the calls, so each step's pixels are computed before the next step begins.
 */
export class Canvas implements Size {
  readonly width: number;
  readonly height: number;

  constructor(
    readonly image: Sharp,
    size: Size,
    readonly hasAlpha: boolean,
    /** Whether `image` holds an operation that has yet to run. */
    private readonly isPending = false,
  ) {
    this.width = size.width;
    this.height = size.height;
  }

  static async from(raw: RawImage): Promise<Canvas> {
    return new Canvas(await openRaw(raw), raw, raw.channels === 4);
  }

  async apply(operation: (image: Sharp) => Sharp): Promise<Canvas> {
    const { image } = this.isPending ? await Canvas.from(await toRaw(this.image)) : this;
    return Canvas.from(await toRaw(operation(image)));
  }

  /** As `apply` on a settled canvas, but left to run with the encoder, which spares a plain resize any copy. */
  defer(size: Size, operation: (image: Sharp) => Sharp): Canvas {
    return new Canvas(operation(this.image), size, this.hasAlpha, true);
  }
}
