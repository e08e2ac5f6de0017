import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    'alter table conversions add column warnings bytetext',
    // Variants of these may have the wrong colours, or be black. Each is made again when it is next asked for.
    `delete from renditions where kind in ('variant', 'preset') and revision_id in (
      select id from revisions
      where mime in ('image/avif', 'image/heic', 'image/heif', 'image/tiff', 'image/png', 'image/apng')
        or (mime = 'image/jpeg' and metadata like '%"ColorSpace":65535%')
    )`,
  );
}
