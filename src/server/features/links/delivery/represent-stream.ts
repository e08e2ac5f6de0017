import { fail } from '../../../http/errors.js';
import { isVideo, masterName, mp4Name, playlistType, secondsOfMaster } from '../../../platform/video/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { streamFileOf } from '../video/index.js';
import { type DeliveryContent, withExtension } from './content.js';
import type { FileLookup, Source } from './find-source.js';
import { cacheControl, cachingHeaders, contentHeaders } from './headers.js';
import type { DeliveryQuery } from './parse-query.js';
import { Playlist } from './playlist.js';
import { cacheControlFor, chooseRevision, type LinkVisitor } from './represent-link.js';
import { issuePin } from './stream-pins.js';

/** The names that a video's streams can have. */
export const streamNames = String.raw`video\.mp4|master\.m3u8|\d{1,4}p-[\da-f]{10}\.(?:mp4|m3u8)`;

/** One file of a video's streams as it is stored, with the headers that do not depend on the kind of link. */
export async function streamContentOf(
  services: Services,
  source: Source,
  name: string,
  download: boolean,
): Promise<DeliveryContent & { mime: string }> {
  if (!bucketSettingsOf({ settings: source.bucket_settings }).video_streaming) {
    fail(404, 'This bucket does not stream video');
  }
  if (!isVideo(source.mime)) fail(415, 'Only videos are streamed');
  const { blob, mime } = await streamFileOf(services, source, name);
  const filename = name === mp4Name ? withExtension(source, 'mp4') : name;
  const headers = [
    ...contentHeaders({ mime, filename, sha256: blob.sha256, download }),
    'Access-Control-Allow-Origin',
    '*',
  ];
  return { blob, mime, filename, headers, rendered: false, etag: `"${blob.sha256}"` };
}

/** What to answer under `/v/` to a visitor who may see the file. `query.pin` is set only if it is valid. */
export async function representStream(
  services: Services,
  found: FileLookup,
  { name, version, pin, download }: DeliveryQuery & { name: string },
  visitor: LinkVisitor,
): Promise<DeliveryContent | Playlist> {
  const [source] = await chooseRevision(services.db.read, found, version !== undefined);
  const content = await streamContentOf(services, source, name, download);
  // Streams that were evicted come back as other bytes. Only a name with a hash in it cannot mean those.
  const isImmutable = version !== undefined && name !== mp4Name && name !== masterName;
  const control = cacheControlFor(source, visitor, isImmutable);
  if (content.mime !== playlistType)
    return { ...content, headers: [...content.headers, ...cachingHeaders([source], control)] };

  const text = String(await services.blobs.readAll(content.blob));
  // A token may be good for the current revision only. An old revision gets no new pin, or a pin would never end.
  const mayLoseHistory = visitor.holdsToken || bucketSettingsOf({ settings: source.bucket_settings }).hide_history;
  const isCurrent = version === undefined || version === found.current_number;
  const issued =
    name === masterName && mayLoseHistory && isCurrent && issuePin(services, source.revision_id, secondsOfMaster(text));
  const carried = issued || pin;
  const query = { v: String(source.number), ...(carried && { pin: carried }) };
  return new Playlist(text, query, cachingHeaders([source], issued ? cacheControl.private : control));
}
