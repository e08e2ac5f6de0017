import type { S3Tag } from '../../../../contract/s3-buckets.js';
import type { XmlElement } from '../payload/parse-xml.js';
import { refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { parseQuery } from '../protocol/uri.js';
import { element, elements } from '../protocol/xml.js';

export const maxBucketTags = 50;
export const maxObjectTags = 10;

/** Amazon's alphabet for tags. */
const allowed = /^[\p{L}\p{M}\p{Z}\p{N}_.:/=+@-]*$/u;

export function requireValidTags(tags: S3Tag[], most: number): S3Tag[] {
  if (tags.length > most) refuse('InvalidTag', `There may be at most ${most} tags`);
  for (const { key, value } of tags) {
    if (key === '' || key.length > 128 || !allowed.test(key) || key.startsWith('aws:')) {
      refuse('InvalidTag', 'The TagKey you have provided is invalid', { TagKey: key });
    }
    if (value.length > 256 || !allowed.test(value)) {
      refuse('InvalidTag', 'The TagValue you have provided is invalid', { TagKey: key, TagValue: value });
    }
  }
  if (new Set(tags.map(({ key }) => key)).size < tags.length) {
    refuse('InvalidTag', 'Cannot provide multiple Tags with the same key');
  }
  return tags;
}

export const parseTag = (tag: XmlElement): S3Tag => ({
  key: tag.field('Key') ?? refuse('MalformedXML', 'A Tag needs a Key'),
  value: tag.field('Value') ?? '',
});

export function parseTagging(document: XmlElement, most: number): S3Tag[] {
  const set = document.child('TagSet') ?? refuse('MalformedXML', 'Tagging needs a TagSet');
  return requireValidTags(set.allowOnly('Tag').children.map(parseTag), most);
}

/** `x-amz-tagging` holds them as a query string does. */
export function tagsInHeader(request: S3Request): S3Tag[] | undefined {
  const header = request.header('x-amz-tagging');
  if (!header) return undefined;
  return requireValidTags(
    parseQuery(header).map(([key, value]) => ({ key, value })),
    maxObjectTags,
  );
}

export const tagXml = ({ key, value }: S3Tag): string => element('Tag', elements({ Key: key, Value: value }));

export const tagSetXml = (tags: S3Tag[]): string => element('TagSet', tags.map(tagXml).join(''));
