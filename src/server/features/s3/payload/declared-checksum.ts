import { refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { type Algorithm, type Checksum, headerFor, parseAlgorithm } from './checksums.js';

const prefix = 'x-amz-checksum-';
const settings = new Set(['algorithm', 'mode', 'type'].map((name) => prefix + name));

/** The JS SDK signs a URL before it has seen the body, and so puts the checksum of no bytes into the query. */
const ofNoBytes = new Set([
  'AAAAAA==',
  'AAAAAAAAAAA=',
  '2jmj7l5rSw0yVb/vlWAYkK/YBwk=',
  '47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=',
]);

const refuseSeveral = () => refuse('InvalidRequest', `Send one ${prefix} header or trailer, not several`);

export function checksumInHeader(request: S3Request): Checksum | undefined {
  let found: Checksum | undefined;
  for (const [name, value] of request.amz) {
    if (!name.startsWith(prefix) || settings.has(name)) continue;
    if (ofNoBytes.has(value) && request.incoming.headers[name] === undefined) continue;
    if (found) refuseSeveral();
    found = { algorithm: parseAlgorithm(name.slice(prefix.length)), value };
  }
  return found;
}

/** Without a value where that follows the body, in a trailer. */
export function declaredChecksum(request: S3Request): { algorithm: Algorithm; value?: string } | undefined {
  const inHeader = checksumInHeader(request);
  const trailer = request.header('x-amz-trailer')?.trim().toLowerCase();
  if (inHeader && trailer) refuseSeveral();
  const declared = trailer ? { algorithm: parseAlgorithm(trailer.replace(prefix, '')) } : inHeader;
  const announced = request.incoming.headers['x-amz-sdk-checksum-algorithm'];
  if (typeof announced === 'string' && !declared) {
    refuse('InvalidRequest', `The request announces ${headerFor(parseAlgorithm(announced))} but does not send it`);
  }
  return declared;
}
