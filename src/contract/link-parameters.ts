import { z } from 'zod';
import { imageParameters } from './image-parameters.js';

/** The query of a link, as the reference shows it. Delivery is too hot a path to be parsed with this schema. */
export const linkParameters = z
  .object({
    v: z.int().describe('Serve this revision. The answer may then be cached for a year.'),
    token: z.string().describe('From a signed link. A private file needs it.'),
    download: z.boolean().describe('Send the file as an attachment.'),
    ...imageParameters.shape,
    fm: z
      .enum(['webp', 'jpg', 'jpeg', 'png', 'avif', 'gif', 'auto'])
      .describe('The format. `auto` goes by `Accept`. Alias: `format`.'),
    preset: z
      .string()
      .describe('A named set of image parameters. Beside it stand only `page`, `at` and one of its widths.'),
    showcase: z.boolean().describe('Answer with a page that shows the image.'),
    ref: z.string().describe('Recorded as the traffic source, as are the `utm_` parameters. It changes nothing.'),
  })
  .partial();

export const streamParameters = linkParameters.pick({ v: true, token: true, download: true, ref: true }).extend({
  pin: z.string().optional().describe('From a playlist. It keeps `v` open for a while where history is hidden.'),
});
