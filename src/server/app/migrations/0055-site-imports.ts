import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table site_scans (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      url bytetext not null,
      host bytetext not null,
      status bytetext not null,
      max_pages integer not null,
      pages_scanned integer not null,
      media_found integer not null,
      progress integer not null,
      imports_asked integer not null,
      imports_ended integer not null,
      skipped bytetext not null,
      error bytetext,
      created_at bigint not null,
      updated_at bigint not null
    )`,
    'create index site_scans_by_workspace on site_scans (workspace_id, created_at)',
    `create table site_media (
      id bytetext primary key,
      scan_id bytetext not null references site_scans on delete cascade,
      url bytetext not null,
      media_type bytetext not null,
      content_type bytetext,
      byte_size bigint,
      status_code integer,
      broken smallint not null,
      page_urls bytetext not null,
      reference_count integer not null,
      pending bytetext,
      file_id bytetext references files on delete set null,
      error bytetext
    )`,
    'create index site_media_by_scan on site_media (scan_id, id)',
    'create index site_media_pending on site_media (scan_id, id) where pending is not null',
    'create index site_media_by_file on site_media (file_id) where file_id is not null',
  );
}
