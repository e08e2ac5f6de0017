import { watchLinks } from '../../features/core/link-changes/index.js';
import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  const isSqlite = schema.dialect === 'sqlite';
  await schema.run(
    `create table link_changes (
      sequence ${isSqlite ? 'integer primary key' : 'bigint not null default pg_current_xact_id()::text::bigint'},
      source bytetext not null,
      workspace_id bytetext,
      bucket_id bytetext,
      file_id bytetext,
      key bytetext,
      purge smallint not null
    )`,
  );
  if (!isSqlite) await schema.run('create index link_changes_in_order on link_changes (sequence)');
  await watchFiles(schema);
  await watchBuckets(schema);
  await watchWorkspaces(schema);
}

/** Every update of a file or a revision counts, so columns that are added later need no watch of their own. */
function watchFiles(schema: Schema): Promise<void> {
  const subject = { workspace: 'workspace_id', bucket: 'bucket_id', file: 'id', key: 'key' };
  // The triggers that copy a revision's size, type and hash onto its file follow a change that is noted already.
  const isNoCopy = 'old.current_sha256 = new.current_sha256 or old.current_number <> new.current_number';
  return watchLinks(
    schema,
    { table: 'files', on: ['insert'], subject, purge: false },
    { table: 'files', on: ['update'], when: isNoCopy, subject },
    { table: 'files', on: ['delete'], subject },
    // A new revision always updates or inserts its file.
    { table: 'revisions', on: ['update', 'delete'], subject: { file: 'file_id' } },
    { table: 'variants', on: ['delete'], subject: { file: 'file_id' }, purge: false },
    { table: 'signed_links', on: ['update', 'delete'], subject: { file: 'file_id' }, purge: false, name: 'file' },
    {
      table: 'blobs',
      on: ['update'],
      columns: ['wrapped_key'],
      when: 'old.refs > 0',
      subject: 'everything',
      purge: false,
    },
  );
}

function watchBuckets(schema: Schema): Promise<void> {
  const subject = { workspace: 'workspace_id', bucket: 'id' };
  // S3 reads a folder that was made on purpose as an object.
  const marker = { table: 'folders', subject: { bucket: 'bucket_id', key: 'path' }, purge: false };
  return watchLinks(
    schema,
    { table: 'buckets', on: ['insert'], subject, purge: false },
    { table: 'buckets', on: ['update'], columns: ['slug', 'is_private', 'settings', 'deleted_at'], subject },
    { table: 'signed_links', on: ['update', 'delete'], subject: { bucket: 'bucket_id' }, purge: false, name: 'bucket' },
    { ...marker, on: ['insert'], when: 'new.is_explicit = 1' },
    { ...marker, on: ['update'], columns: ['is_explicit', 'attributes', 'created_at'] },
    { ...marker, on: ['delete'], when: 'old.is_explicit = 1' },
  );
}

function watchWorkspaces(schema: Schema): Promise<void> {
  const subject = { workspace: 'workspace_id' };
  const own = { table: 'workspaces', subject: { workspace: 'id' } };
  const policy = (row: string) => `${row}.settings${schema.dialect === 'sqlite' ? '' : '::jsonb'} -> 'deliveryPolicy'`;
  return watchLinks(
    schema,
    { ...own, on: ['update'], columns: ['settings'], when: `(${policy('old')}) is distinct from (${policy('new')})` },
    { ...own, on: ['update'], columns: ['deleted_at'] },
    { ...own, on: ['update'], columns: ['plan', 'billing_status', 'period_end', 'api_access_disabled'], purge: false },
    { table: 'transform_presets', on: ['insert'], subject, purge: false },
    { table: 'transform_presets', on: ['update', 'delete'], columns: ['params'], subject },
    { table: 'delivery_domains', on: ['update'], columns: ['verified_at'], subject, purge: false },
    { table: 'delivery_domains', on: ['delete'], when: 'old.verified_at is not null', subject },
    {
      table: 's3_keys',
      on: ['update', 'delete'],
      columns: ['revoked_at', 'bucket_id', 'is_read_only', 'sealed_secret'],
      subject,
      purge: false,
    },
    // An S3 key has its owner's rights.
    { table: 'members', on: ['insert', 'update', 'delete'], columns: ['role'], subject, purge: false },
  );
}
