import { lookup } from 'mime-types';

export const unknownType = 'application/octet-stream';

const aliases = new Map(
  Object.entries({
    [unknownType]: [
      '',
      'binary/octet-stream',
      'application/binary',
      'application/unknown',
      'application/x-www-form-urlencoded',
      'multipart/form-data',
    ],
    'application/pdf': ['application/x-pdf', 'application/acrobat', 'text/pdf'],
    'application/zip': ['application/x-zip-compressed', 'application/x-zip'],
    'application/gzip': ['application/x-gzip'],
    'application/x-rar-compressed': ['application/vnd.rar', 'application/x-rar'],
    'application/rtf': ['text/rtf'],
    'application/xml': ['text/xml'],
    'text/csv': ['application/csv', 'text/x-csv', 'text/comma-separated-values'],
    'text/javascript': ['application/javascript', 'application/x-javascript'],
    'text/markdown': ['text/x-markdown'],
    'text/vcard': ['text/x-vcard'],
    'image/jpeg': ['image/jpg', 'image/pjpeg'],
    'image/png': ['image/apng', 'image/x-png'],
    'image/bmp': ['image/x-bmp', 'image/x-ms-bmp'],
    'image/heic': ['image/heif'],
    'image/x-icon': ['image/vnd.microsoft.icon'],
    'audio/mpeg': ['audio/mp3'],
    'audio/mp4': ['audio/x-m4a', 'audio/m4a'],
    'audio/wav': ['audio/x-wav', 'audio/wave', 'audio/vnd.wave'],
    'audio/flac': ['audio/x-flac'],
    'audio/aac': ['audio/x-aac'],
    'audio/aiff': ['audio/x-aiff'],
    'audio/ogg': ['audio/opus'],
    'video/mp4': ['application/mp4', 'video/x-m4v'],
    'video/matroska': ['video/x-matroska'],
    'video/vnd.avi': ['video/x-msvideo', 'video/avi'],
  }).flatMap(([type, others]) => others.map((other) => [other, type] as const)),
);

/** One spelling for comparing types: lower case, without parameters, and the usual name of an alias. */
export function canonicalType(type: string): string {
  const bare = type.replace(/;.*/s, '').trim().toLowerCase();
  return aliases.get(bare) ?? bare;
}

/** The type that a name's extension suggests. */
export const typeByName = (filename: string): string => (filename.includes('.') && lookup(filename)) || unknownType;

const textual =
  /^text\/|^message\/rfc822$|[/+](json5?|xml|javascript|node|yaml|toml|sql|x-sql|x-sh|x-subrip|x-ndjson|x-tex)$|mpegurl$/;

export const isTextual = (type: string): boolean => textual.test(type);
