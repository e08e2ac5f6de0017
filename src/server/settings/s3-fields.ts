import { z } from 'zod';

/** Amazon's rule: a name that can stand in a host name, and is no IP address. */
export const isBucketName = (name: string): boolean =>
  /^[a-z\d][a-z\d.-]{1,61}[a-z\d]$/.test(name) && !/\.[.-]|-\.|^\d+(\.\d+){3}$/.test(name);

const bucketList = z
  .string()
  .transform((text) => text.split(/[\s,]+/).filter(Boolean))
  .transform((entries) =>
    entries.map((entry) => ({ name: entry.replace(/:(public|private)$/, ''), isPublic: entry.endsWith(':public') })),
  )
  .refine(
    (buckets) => buckets.every(({ name }) => isBucketName(name)),
    'must look like media:public,backups, with names of 3 to 63 lowercase letters, digits, dots and hyphens',
  )
  .refine((buckets) => new Set(buckets.map(({ name }) => name)).size === buckets.length, 'must name each bucket once')
  .default([]);

export const s3Fields = {
  s3Extensions: z.enum(['on', 'off']).default('off'),
  // A comma or a space would end the key id within an Authorization header.
  s3AccessKey: z
    .string()
    .regex(/^[!-+\--~]{1,128}$/, 'must be up to 128 ASCII characters, with no space or comma')
    .optional(),
  s3SecretKey: z.string().min(8, 'must have at least 8 characters').optional(),
  s3Buckets: bucketList,
};
