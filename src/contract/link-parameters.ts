import { z } from 'zod';

const pixels = z.int().min(1).max(8000);
const share = z.number().min(0).max(1);

/** The query of a link, as the reference shows it. Delivery is too hot a path to be parsed with this schema. */
export const linkParameters = z
  .object({
    v: z.int().describe('Serve this revision. The answer may then be cached for a year.'),
    token: z.string().describe('From a signed link. A private file needs it.'),
    download: z.boolean().describe('Send the file as an attachment.'),
    w: pixels.describe('Width in pixels. Alias: `width`.'),
    h: pixels.describe('Height in pixels. Alias: `height`.'),
    fit: z
      .enum(['contain', 'cover', 'inside', 'outside'])
      .describe('`cover` crops to exactly `w` by `h`. The others all shrink the image to fit within them.'),
    fm: z
      .enum(['webp', 'jpg', 'jpeg', 'png', 'avif', 'auto'])
      .describe('A resized image is JPEG unless this is given. `auto` goes by `Accept`. Alias: `format`.'),
    q: z.int().min(30).max(95).describe('Quality; 82 unless given. Alias: `quality`.'),
    dpr: z.number().min(0.1).max(3).describe('Scales the original. With `w` or `h` it does not change the size.'),
    allowUpscale: z.boolean().describe('Lets `cover` enlarge beyond twice the source.'),
    focus: z.enum(['center', 'auto']).describe('What `cover` keeps in view.'),
    'fp-x': share.describe('With `fp-y`, the point that `cover` keeps in view. Alias: `focal-x`.'),
    'fp-y': share.describe('Alias: `focal-y`.'),
    preset: z.string().describe('A named set of image parameters. It takes no others beside it.'),
    showcase: z.boolean().describe('Answer with a page that shows the image.'),
    ref: z.string().describe('Recorded as the traffic source, as are the `utm_` parameters. It changes nothing.'),
  })
  .partial();
