import type { BucketOperation, Call } from '../call.js';
import { maxPageSize } from '../listing/parameters.js';
import { checksumOfPart, joinedPartsOf } from '../multipart/parts.js';
import { parseAttributes } from '../objects/attributes.js';
import { requireObject, requireUninfected, type S3Object } from '../objects/find-object.js';
import { versionHeader } from '../objects/versions.js';
import { checksumField, checksumFields } from '../payload/checksums.js';
import { invalidArgument, refuse } from '../protocol/errors.js';
import { parseCount } from '../protocol/request.js';
import { sendXml } from '../protocol/respond.js';
import { element, elements } from '../protocol/xml.js';

const headerName = 'x-amz-object-attributes';
const known = ['ETag', 'Checksum', 'ObjectParts', 'StorageClass', 'ObjectSize'];

async function describeParts({ services, request }: Call, object: S3Object): Promise<string> {
  const parts = await joinedPartsOf(services.db.read, object);
  if (!parts) return '';
  const count = (name: string, fallback: number) => parseCount(name, request.header(name), fallback);
  const MaxParts = count('x-amz-max-parts', maxPageSize);
  const PartNumberMarker = count('x-amz-part-number-marker', 0);
  const rest = parts.filter((part) => part.number > PartNumberMarker);
  const page = rest.slice(0, Math.min(MaxParts, maxPageSize));
  const position = { PartNumberMarker, NextPartNumberMarker: page.at(-1)?.number, MaxParts };
  const listed = page.map((part) =>
    element('Part', elements({ PartNumber: part.number, Size: part.size, ...checksumField(checksumOfPart(part)) })),
  );
  const summary = elements({ PartsCount: parts.length, ...position, IsTruncated: rest.length > page.length });
  return element('ObjectParts', summary + listed.join(''));
}

export const getObjectAttributes: BucketOperation = async (call, bucket) => {
  const { request } = call;
  const list = request.header(headerName) || refuse('InvalidRequest', `The header ${headerName} is missing`);
  const wanted = new Set(list.split(',').map((name) => name.trim()));
  if ([...wanted].some((name) => !known.includes(name)))
    invalidArgument(headerName, list, `may name ${known.join(', ')}`);
  const object = requireUninfected(await requireObject(call, bucket));
  const { checksum } = parseAttributes(object.attributes);
  // Here alone, Amazon writes the ETag without quotes.
  const simple = Object.entries({ ETag: object.md5, StorageClass: 'STANDARD', ObjectSize: object.size });
  sendXml(
    request.response,
    'GetObjectAttributesResponse',
    elements(Object.fromEntries(simple.filter(([name]) => wanted.has(name)))) +
      (wanted.has('Checksum') && checksum ? element('Checksum', elements(checksumFields(checksum))) : '') +
      (wanted.has('ObjectParts') ? await describeParts(call, object) : ''),
    ['Last-Modified', new Date(object.modified_at).toUTCString(), ...versionHeader(object.version_id)],
  );
};
