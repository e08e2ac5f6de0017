import type { ImportSource } from '../../../../../contract/imports.js';
import { fail } from '../../../../http/errors.js';
import type { Services } from '../../../feature.js';
import type { ImportRow } from '../tables.js';
import { apiUrlOf, cloudinarySource } from './cloudinary.js';
import { s3Source } from './s3.js';
import { bucketUrlOf } from './s3-client.js';
import type { Source } from './source.js';
import { urlSource } from './urls.js';

export function openSource(services: Services, { sealed_source, scan_id }: ImportRow): Source {
  const settings: ImportSource | undefined =
    sealed_source === null ? undefined : JSON.parse(services.secrets.decrypt(sealed_source));
  // A website names one file by many addresses, such as `a.png?v=2`. In a list, each address is a file.
  if (!settings || settings.type === 'urls') return { ...urlSource(services), hasNoAliases: scan_id === null };
  return settings.type === 's3' ? s3Source(services, settings) : cloudinarySource(services, settings);
}

function requireAddress(name: string, address: string | undefined): void {
  if (address === undefined) return;
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) fail(422, `${name} must be an address that begins with https://`);
  if (url.username || url.password || /[?#]/.test(address)) fail(422, `${name} must hold no password and no query`);
}

/** Refuses what can be seen without a request. Credentials travel only over HTTPS, or to a host that the operator allows. */
export function requireReachable({ outbound }: Services, source: ImportSource): void {
  if (source.type === 'urls') return;
  if (source.type === 's3') {
    requireAddress('The endpoint', source.endpoint);
    requireAddress('The public address', source.publicUrl);
  } else requireAddress("The API's address", source.apiUrl);
  const problem = outbound.problemWith(source.type === 's3' ? bucketUrlOf(source) : apiUrlOf(source));
  if (problem) fail(422, `${problem}. The server's operator can allow its host and port in HOLDFAST_ALLOW_HOSTS`);
}
