import { lookup } from 'mime-types';
import type { MediaType } from '../../../../contract/site-import-terms.js';

export const maxUrlLength = 2048;

const extensions: Record<MediaType, string> = {
  image: 'apng avif bmp cur gif heic heif ico jfif jpeg jpg jxl png svg tif tiff webp',
  video: '3gp avi m4v mkv mov mp4 mpeg mpg ogv webm wmv',
  audio: 'aac aif aiff flac m4a mp3 oga ogg opus wav weba wma',
  document:
    'pdf doc docx xls xlsx xlsm ppt pptx pps ppsx odt ods odp rtf txt csv epub mobi ics vcf vtt srt ai eps psd zip 7z rar tar gz tgz',
  font: 'eot otf ttf woff woff2',
};
const byExtension = new Map(
  Object.entries(extensions).flatMap(([type, list]) => list.split(' ').map((name) => [name, type as MediaType])),
);

export const mediaTypeOfName = (name: string): MediaType | undefined =>
  byExtension.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '');

const documentTypes = new Set(extensions.document.split(' ').map((name) => lookup(name)));

export function mediaTypeOfContent(contentType: string | null): MediaType | undefined {
  const family = /^(image|video|audio|font)\//.exec(contentType ?? '')?.[1] as MediaType | undefined;
  return family ?? (documentTypes.has(contentType ?? '') ? 'document' : undefined);
}

export const isWebPage = (contentType: string | null): boolean =>
  contentType === 'text/html' || contentType === 'application/xhtml+xml';

/** One site answers with and without `www.`, and over both schemes. */
export const siteOf = (host: string): string => host.toLowerCase().replace(/^www\./, '');

/** Absolute and without its fragment; undefined unless it can be fetched. */
export function resolveUrl(text: string, base: string): string | undefined {
  const url = URL.parse(text, base);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  url.hash = '';
  return url.href;
}
