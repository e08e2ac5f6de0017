import { z } from 'zod';

const pixels = z.int().min(1).max(8000);
const share = z.number().min(0).max(1);
const colour = 'A CSS colour name, or hex digits as RGB, ARGB, RRGGBB or AARRGGBB.';
const alignment =
  'Of `top`, `middle`, `bottom` and of `left`, `center`, `right`, with a comma; `bottom,right` unless given.';

/** The image parameters of a link or a preset, under their short names. */
export const imageParameters = z
  .object({
    w: pixels.describe('Width in pixels. Alias: `width`.'),
    h: pixels.describe('Height in pixels. Alias: `height`.'),
    fit: z
      .enum(['contain', 'cover', 'inside', 'outside', 'crop', 'clip', 'max', 'min', 'scale', 'fill', 'fillmax'])
      .describe('How the image meets `w` by `h`. Unless given, it shrinks to fit within them.'),
    fm: z
      .enum(['webp', 'jpg', 'png', 'avif', 'gif', 'auto'])
      .describe('The format. `auto` goes by `Accept`. Alias: `format`.'),
    q: z.int().min(1).max(100).describe('Quality; 82 unless given. Alias: `quality`.'),
    dpr: z.number().min(0.1).max(5).describe('Scales the original, or in an imgix-style link multiplies `w` and `h`.'),
    allowUpscale: z.boolean().describe('Lets `cover` enlarge beyond twice the source.'),
    focus: z.enum(['center', 'auto']).describe('What a crop keeps in view.'),
    'fp-x': share.describe('With `fp-y`, the point that a crop keeps in view. Alias: `focal-x`.'),
    'fp-y': share.describe('Alias: `focal-y`.'),
    crop: z.string().describe('What a crop keeps: sides such as `top,left`, or `entropy`, or `focalpoint`.'),
    ar: z.string().describe('The ratio of width to height, such as `16:9`.'),
    auto: z.string().describe('`format` picks the format by `Accept`, and `compress` lowers the quality to 45.'),
    rect: z.string().describe('`x,y,w,h`: the part of the source to use.'),
    trim: z.enum(['auto', 'color']).describe('Removes a border of one colour.'),
    'trim-color': z.string().describe(colour),
    'trim-tol': z.number().describe('How far the border may differ from its colour, 0 to 255.'),
    orient: z.int().describe('Turns the image clockwise by 90, 180 or 270 degrees.'),
    rot: z.number().describe('Rotates the image counter-clockwise within its frame, by 0 to 359 degrees.'),
    'rot-type': z.enum(['straighten', 'pivot']).describe('`pivot` enlarges the frame, so that nothing is cut off.'),
    flip: z.enum(['h', 'v', 'hv']),
    sat: z.int().describe('Saturation, -100 to 100.'),
    sharp: z.number().describe('Sharpening, 0 to 100.'),
    blur: z.int().describe('0 to 2000.'),
    pad: z.int().describe('Pixels of padding on every side, up to 2000.'),
    bg: z.string().describe(`Fills whatever is transparent. ${colour}`),
    'corner-radius': z.string().describe('One radius, or four: top left, top right, bottom left, bottom right.'),
    mask: z.enum(['corners']).describe('Optional beside `corner-radius`.'),
    mark: z.string().describe('The asset id of a watermark.'),
    'mark-align': z.string().describe(alignment),
    'mark-pad': z.int().describe('Pixels between the watermark and the edges; 5 unless given.'),
    'mark-w': z.number().describe("The watermark's width in pixels or, below 1, as a share of the image's."),
    'mark-scale': z.int().describe("The watermark's width as a percentage of the image's."),
    'mark-alpha': z.int().describe("The watermark's opacity, 1 to 100."),
    txt: z.string().describe('Text to draw on the image, up to 500 characters.'),
    'txt-size': z.int().describe('In pixels; 12 unless given.'),
    'txt-color': z.string().describe(colour),
    'txt-align': z.string().describe(alignment),
    'txt-pad': z.int().describe('Pixels between the text and the edges; 10 unless given.'),
    page: z.int().describe('Renders this page of a PDF, from 1.'),
    at: z.number().describe('Renders the frame of a video at this many seconds.'),
    ixlib: z.string().describe("Added by imgix's libraries. Its value is ignored."),
  })
  .partial();
export type ImageParameters = z.output<typeof imageParameters>;
