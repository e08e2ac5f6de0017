import type { Services } from '../../../feature.js';
import { type FileRow, isPublic } from '../../../library/files/index.js';

/** An old URL and its file. */
export interface MapEntry {
  originalUrl: string;
  /** Absent if it was not imported, or has been deleted for good. */
  file?: { id: string; key: string; state: 'public' | 'private' | 'trashed' };
}

export const linkTo = ({ settings }: Services, assetId: string): string => `${settings.deliveryUrl}/a/${assetId}`;

interface JoinedRow {
  url: string;
  id: string | null;
  key: string | null;
  trashed_at: number | null;
  visibility: FileRow['visibility'] | null;
  /** Null unless the file and its bucket exist. */
  is_private: number | null;
}

export const toMapEntries = (rows: JoinedRow[]): MapEntry[] =>
  rows.map(({ url, id, key, trashed_at, visibility, is_private }) => {
    if (id === null || key === null || visibility === null || is_private === null) return { originalUrl: url };
    const openness = isPublic(visibility, is_private) ? 'public' : 'private';
    return { originalUrl: url, file: { id, key, state: trashed_at === null ? openness : 'trashed' } };
  });

export const maxNamed = 3;

/** Such as "a.png, b.png, c.png and 7 more". */
export function namesOf(names: string[], count = names.length): string {
  const named = names.slice(0, maxNamed);
  const parts = count > named.length ? [...named, `${(count - named.length).toLocaleString('en')} more`] : named;
  return new Intl.ListFormat('en-GB').format(parts);
}
