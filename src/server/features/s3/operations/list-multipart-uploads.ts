import type { BucketOperation } from '../call.js';
import { commonPrefixes, keyEncoderFor, maxPageSize } from '../listing/parameters.js';
import { compareKeys, type KeySpan, rollUp, walkKeys } from '../listing/walk.js';
import { uploadFields } from '../multipart/uploads.js';
import { canExist } from '../objects/keys.js';
import { sendXml } from '../protocol/respond.js';
import { element, elements, isoTime } from '../protocol/xml.js';
import type { UploadRow } from '../tables.js';

export const listMultipartUploads: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  const parameter = (name: string) => request.query.get(name) ?? '';
  const encode = keyEncoderFor(request);
  const prefix = parameter('prefix');
  const delimiter = parameter('delimiter');
  const keyMarker = parameter('key-marker');
  const idMarker = parameter('upload-id-marker');
  const limit = Math.min(request.count('max-uploads', maxPageSize), maxPageSize);
  const open = services.db.read
    .selectFrom('s3_uploads')
    .where('bucket_id', '=', bucket.id)
    .where('outcome', 'is', null)
    .where('expires_at', '>', services.clock.now());

  // The walk pages through keys. Each has at least one upload, so a page of keys fills a page of uploads.
  const wanted = { prefix, delimiter, after: keyMarker, limit };
  const readKeys = ({ from, to, limit }: KeySpan) =>
    open.select('key').distinct().where('key', '>=', from).where('key', '<', to).orderBy('key').limit(limit).execute();
  const walked = await walkKeys(wanted, readKeys);
  const resumesKey =
    /^[\w-]+$/.test(idMarker) && canExist(keyMarker) && keyMarker.startsWith(prefix) && !rollUp(keyMarker, wanted);
  const uploads = await open
    .selectAll()
    .where(({ eb, and, or }) =>
      or([
        ...(walked.rows.length > 0
          ? [
              eb(
                'key',
                'in',
                walked.rows.map((row) => row.key),
              ),
            ]
          : []),
        ...(resumesKey ? [and([eb('key', '=', keyMarker), eb('id', '>', idMarker)])] : []),
      ]),
    )
    .orderBy('key')
    .orderBy('id')
    .limit(limit + 1)
    .execute();

  const entries: { key: string; upload?: UploadRow }[] = [
    ...uploads.map((upload) => ({ key: upload.key, upload })),
    ...walked.prefixes.map((key) => ({ key })),
  ];
  const page = entries.sort((a, b) => compareKeys(a.key, b.key)).slice(0, limit);
  const last = page.at(-1);
  const summary = elements({
    Bucket: request.bucketName,
    KeyMarker: encode(keyMarker),
    UploadIdMarker: idMarker,
    NextKeyMarker: encode(last?.key ?? ''),
    NextUploadIdMarker: last?.upload?.id ?? '',
    Delimiter: encode(delimiter) || undefined,
    Prefix: encode(prefix) || undefined,
    MaxUploads: limit,
    EncodingType: request.query.get('encoding-type'),
    IsTruncated: limit > 0 && (walked.next !== undefined || entries.length > limit),
  });
  const describe = (upload: UploadRow) =>
    elements({ Key: encode(upload.key), Initiated: isoTime(upload.created_at) }) + uploadFields(call, upload);
  const listed = page.map(({ upload }) => (upload ? element('Upload', describe(upload)) : '')).join('');
  const prefixes = page.filter(({ upload }) => !upload).map(({ key }) => encode(key));
  sendXml(request.response, 'ListMultipartUploadsResult', summary + listed + commonPrefixes(prefixes));
};
