export interface Pixels {
  width: number;
  height: number;
  /** Red, green, blue and perhaps alpha, a byte each. */
  data: Uint8Array;
  /** If false, a fourth byte means nothing. */
  hasAlpha: boolean;
}

const short = 3;
const long = 4;
const opaqueBytes = 7;
const headerLength = 256;

/** Pixels as an uncompressed TIFF: unlike raw input, that brings libvips their colour profile, as an iPhone's need. */
export function asTiff({ width, height, data, hasAlpha }: Pixels, icc: Uint8Array = new Uint8Array()): Uint8Array {
  const channels = hasAlpha ? 4 : 3;
  const start = headerLength + icc.length;
  const length = width * height * channels;
  const tags = {
    imageWidth: [256, long, 1, width],
    imageLength: [257, long, 1, height],
    bitsPerSample: [258, short, 1, 8],
    photometricRgb: [262, short, 1, 2],
    stripOffset: [273, long, 1, start],
    samplesPerPixel: [277, short, 1, channels],
    stripByteCount: [279, long, 1, length],
    ...(hasAlpha && { unassociatedAlpha: [338, short, 1, 2] }),
    ...(icc.length > 4 && { iccProfile: [34675, opaqueBytes, icc.length, headerLength] }),
  };
  const entries = Object.values(tags) as [tag: number, type: number, count: number, value: number][];
  const tiff = Buffer.alloc(start + length);
  let at = tiff.writeUInt16LE(entries.length, tiff.write('49492a0008000000', 'hex'));
  for (const [tag, type, count, value] of entries) {
    at = tiff.writeUInt32LE(value, tiff.writeUInt32LE(count, tiff.writeUInt16LE(type, tiff.writeUInt16LE(tag, at))));
  }
  tiff.set(icc, headerLength);
  if (data.length === length) tiff.set(data, start);
  else {
    for (let from = 0, to = start; from < data.length; from++) if (from % 4 !== 3) tiff[to++] = data[from] as number;
  }
  return tiff;
}
