import { mediaTypeOfName } from '../../fetching/index.js';
import type { Resolver } from './decode.js';
import { addMedia, type Findings } from './findings.js';

/** Their values are files even without an extension. */
const fileProperties = /^(image|logo|photo|thumbnail|thumbnailUrl|contentUrl)$/;
const looksLikeAddress = /^(https?:\/\/|\.{0,2}\/)/i;

/** Pages often hold JSON that does not parse, so this reads its strings and brackets one by one. */
const tokens = /("(?:[^"\\]|\\.)*")\s*(:)?|[{}]/gs;

function parseString(literal: string): string {
  try {
    return JSON.parse(literal);
  } catch {
    return '';
  }
}

/** Finds the files that JSON-LD names, such as a product's pictures. */
export function findInLinkedData(json: string, resolve: Resolver, findings: Findings): void {
  /** The property whose value each open object is. */
  const owners: string[] = [];
  let property = '';
  for (const [token, literal, colon] of json.matchAll(tokens)) {
    if (token === '{') owners.push(property);
    else if (!literal) property = owners.pop() ?? '';
    else if (colon) property = parseString(literal);
    else if (!property.startsWith('@')) {
      const text = parseString(literal);
      const isFile = fileProperties.test(property === 'url' ? (owners.at(-1) ?? '') : property);
      const isAddress = looksLikeAddress.test(text);
      const url = isFile || isAddress ? resolve(text) : undefined;
      const type = url && mediaTypeOfName(new URL(url).pathname);
      if (type || (isFile && isAddress)) addMedia(findings, url, type || 'image');
    }
  }
}
