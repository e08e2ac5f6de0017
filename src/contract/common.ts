import { z } from 'zod';

export const id = z.guid();

export const timestamp = z
  .string()
  .regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{6})?$/)
  .describe('UTC, written without an offset');

/** A query-string boolean, in the spellings that HTTP clients produce. */
export const queryBoolean = z.union([z.boolean(), z.stringbool()]);

export const queryInteger = z.union([
  z.int(),
  z
    .string()
    .regex(/^-?\d+$/)
    .transform(Number)
    .pipe(z.int()),
]);

/** A query-string integer that is pulled into range rather than refused. */
export const clampedInteger = (min: number, max: number, fallback: number) =>
  queryInteger.default(fallback).transform((value) => Math.min(max, Math.max(min, value)));

export const items = <Item extends z.ZodType>(item: Item) => z.object({ items: z.array(item) });

/** A confirmation such as `{deleted: true}`. */
export const flag = <Name extends string>(name: Name) =>
  z.object({ [name]: z.boolean() } as Record<Name, z.ZodBoolean>);

export const errorBody = z.object({
  code: z.int(),
  message: z.union([z.string(), z.looseObject({ code: z.string(), message: z.string().optional() })]),
  requestId: z.string(),
});
export type ErrorBody = z.output<typeof errorBody>;
