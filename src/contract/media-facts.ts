import { z } from 'zod';

/** What a picture, document or recording shows of itself. Each is null until it is known, and where it does not apply. */
export const mediaFacts = z.object({
  width: z.int().nullable().describe("In pixels, upright. For a PDF, that of its first page's picture."),
  height: z.int().nullable(),
  thumbhash: z.string().nullable().describe('A ThumbHash in base64, from which a blurred placeholder is drawn'),
  color: z.string().nullable().describe('The average colour, as `#rrggbb`'),
  pages: z.int().nullable(),
  duration: z.number().nullable().describe('In seconds'),
});
export type MediaFacts = z.output<typeof mediaFacts>;
