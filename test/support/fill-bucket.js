/**
 * The SQL, for either database, that adds files `from` to `to` to a bucket: far more than uploads could in the time.
 * Each shares the bytes of the file `like`. `parent` and `name` are SQL expressions of the number `n`, and the folders
 * must exist. The two statements must run in one transaction.
 */
export function fillStatements({ like, from = 1, to, parent, name }) {
  const numbers = `with recursive numbers (n) as (select cast(${from} as bigint) union all select n + 1 from numbers where n < ${to})`;
  const digits = (number, length) => `substr(cast(${10 ** length} + ${number} as text), 2)`;
  const inOrder = `'${like.slice(0, 24)}' || ${digits('n', 12)}`;
  // Asset ids are random, so these must not follow the order of the names either.
  const scattered = `${digits('n * 2654435761 % 99999989', 8)} || '${like.slice(8, 24)}' || ${digits('n', 12)}`;
  return [
    `${numbers} insert into files (id, listing_id, workspace_id, bucket_id, key, parent, name, visibility,
        current_number, last_number, created_at, updated_at, validator_at)
      select ${scattered}, ${inOrder}, workspace_id, bucket_id, ${parent} || ${name}, ${parent}, ${name}, visibility,
        1, 1, created_at, updated_at, validator_at
      from files cross join numbers where files.id = '${like}'`,
    `${numbers} insert into revisions (id, file_id, workspace_id, number, blob_id, byte_size, sha256, md5, mime,
        metadata_status, metadata, created_at, published_at)
      select ${inOrder}, ${scattered}, workspace_id, 1, blob_id, byte_size, sha256, md5, mime,
        metadata_status, metadata, created_at, published_at
      from revisions cross join numbers where file_id = '${like}' and number = 1`,
  ];
}

/** As `fillStatements`, for revisions 2 to `to` of a file that has one. The first stays current. */
export const historyStatements = ({ assetId, to }) => [
  `with recursive numbers (n) as (select cast(2 as bigint) union all select n + 1 from numbers where n < ${to})
    insert into revisions (id, file_id, workspace_id, number, blob_id, byte_size, sha256, md5, mime, metadata_status,
      metadata, created_at, published_at)
    select substr(id, 1, 24) || cast(100000000000 + n as text), file_id, workspace_id, n, blob_id, byte_size, sha256,
      md5, mime, metadata_status, metadata, created_at, published_at
    from revisions cross join numbers where file_id = '${assetId}'`,
  `update files set last_number = ${to} where id = '${assetId}'`,
];
