export interface LocalFile {
  file: File;
  /** Its folder within what was dropped: empty, or ending in a slash. */
  path: string;
}

export interface UploadSelection {
  files: LocalFile[];
  emptyFolders?: string[];
}

/** What file managers leave in folders. */
const litter = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/i;

/** From a file input, which gives a chosen folder's files their paths. */
export const gatherChosen = (files: Iterable<File>): UploadSelection => ({
  files: [...files]
    .filter((file) => !(file.webkitRelativePath && litter.test(file.name)))
    .map((file) => ({ file, path: file.webkitRelativePath.replace(/[^/]*$/, '') })),
});

/** Browsers call every screenshot `image.png`, which would make each a revision of the last. */
export function gatherPasted(files: FileList): UploadSelection {
  const time = new Date().toLocaleString('sv').replaceAll(':', '.');
  return gatherChosen(
    [...files].map((file) =>
      file.name === 'image.png' ? new File([file], `Pasted ${time}.png`, { type: file.type }) : file,
    ),
  );
}

/** A reader gives about a hundred entries at a time. */
async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return children.filter(({ name }) => !litter.test(name));
    children.push(...more);
  }
}

/** Call it during the drop event: the browser empties the transfer afterwards. */
export async function gatherDropped(transfer: DataTransfer): Promise<UploadSelection> {
  const dropped = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const [files, emptyFolders]: [LocalFile[], string[]] = [[], []];

  async function walk(entry: FileSystemEntry, path: string): Promise<void> {
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      return void files.push({ file, path });
    }
    const children = await childrenOf(entry as FileSystemDirectoryEntry);
    if (children.length === 0) emptyFolders.push(`${path}${entry.name}/`);
    await Promise.all(children.map((child) => walk(child, `${path}${entry.name}/`)));
  }

  for (const { entry, file } of dropped) {
    if (entry?.isDirectory) await walk(entry, '');
    else if (file) files.push({ file, path: '' });
  }
  return { files, emptyFolders };
}
