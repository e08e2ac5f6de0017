import type { FileEntry, FileStat, FolderEntry } from '../../contract/files.js';
import { nameOf } from '../app/index.js';
import { plural } from '../ui/index.js';

/** A folder's key ends in a slash. */
export interface FolderItem {
  kind: 'folder';
  bucketId: string;
  key: string;
  name: string;
}

export interface FileItem extends Omit<FolderItem, 'kind'>, Pick<FileEntry, 'size' | 'contentType' | 'lastModified'> {
  kind: 'file';
  assetId: string;
  isPrivate: boolean;
  thumbhash?: string | null;
}

export type Entry = FileItem | FolderItem;

export const isFile = (entry: Entry): entry is FileItem => entry.kind === 'file';

export const folderItem = (bucketId: string, { name, path }: FolderEntry): FolderItem => ({
  kind: 'folder',
  bucketId,
  key: path,
  name,
});

export function fileItem(bucketId: string, file: FileEntry | FileStat): FileItem {
  const { key, size, contentType, lastModified, thumbhash, objectAssetId: assetId } = file;
  const isPrivate = ('effectiveVisibility' in file ? file.effectiveVisibility : file.visibility) === 'private';
  return {
    kind: 'file',
    bucketId,
    assetId,
    key,
    name: nameOf(key),
    size,
    contentType,
    lastModified,
    isPrivate,
    thumbhash,
  };
}

/** For messages: one by its name, several by their number. */
export function describe(entries: readonly { name: string }[], noun = 'item'): string {
  return entries.length === 1 ? `“${entries[0]?.name}”` : plural(entries.length, noun);
}

/** For a toast that reports one aspect of files or folders. */
export const subjectsOf = (
  aspect: 'place' | 'visibility' | 'revision',
  entries: readonly ({ assetId: string } | Pick<FolderItem, 'bucketId' | 'key'>)[],
): string[] =>
  entries.map((entry) => `${aspect} ${'assetId' in entry ? entry.assetId : `${entry.bucketId}/${entry.key}`}`);
