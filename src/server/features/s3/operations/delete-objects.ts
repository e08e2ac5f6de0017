import { writeLocked } from '../../core/workspaces/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import type { LockedTx } from '../../locked.js';
import type { BucketOperation, Call } from '../call.js';
import { type ObjectToDelete, removeObject } from '../objects/remove-object.js';
import type { XmlElement } from '../payload/parse-xml.js';
import { Payload } from '../payload/payload.js';
import { refuse, S3Error } from '../protocol/errors.js';
import { sendXml } from '../protocol/respond.js';
import { element, elements } from '../protocol/xml.js';

const maxKeys = 1000;
const keysPerTransaction = 100;

const parseEntry = (entry: XmlElement): ObjectToDelete => ({
  key: entry.field('Key') || refuse('MalformedXML', 'Each object needs a Key'),
  versionId: entry.field('VersionId') || undefined,
  etag: entry.field('ETag'),
  size: entry.field('Size'),
  modifiedAt: entry.field('LastModifiedTime'),
});

/** The entry's line in the answer. A refusal of one key comes before any change, and does not stop the others. */
async function removeOne(
  call: Call,
  tx: LockedTx,
  bucket: BucketRow,
  entry: ObjectToDelete,
  quiet: boolean,
): Promise<string> {
  const named = { Key: entry.key, VersionId: entry.versionId };
  try {
    const { versionId, isDeleteMarker } = await removeObject(call, tx, bucket, entry);
    const marker = isDeleteMarker && { DeleteMarker: true, DeleteMarkerVersionId: versionId };
    return quiet ? '' : element('Deleted', elements({ ...named, ...marker }));
  } catch (error) {
    if (!(error instanceof S3Error)) throw error;
    return element('Error', elements({ ...named, Code: error.s3Code, Message: error.message }));
  }
}

export const deleteObjects: BucketOperation = async (call, bucket) => {
  const { services, request, by } = call;
  const document = await new Payload(call).readXml('Delete');
  const entries = document.all('Object').map(parseEntry);
  if (entries.length === 0 || entries.length > maxKeys) refuse('MalformedXML', `List from 1 to ${maxKeys} objects`);
  const quiet = document.field('Quiet')?.trim().toLowerCase() === 'true';
  let xml = '';
  for (let start = 0; start < entries.length; start += keysPerTransaction) {
    xml += await writeLocked(services.db, by.workspaceId, async (tx) => {
      let lines = '';
      for (const entry of entries.slice(start, start + keysPerTransaction)) {
        lines += await removeOne(call, tx, bucket, entry, quiet);
      }
      return lines;
    });
  }
  sendXml(request.response, 'DeleteResult', xml);
};
