import { UploadError } from '../errors.js';

export const emptyFile = () => new UploadError('empty_file', 'The file is empty');

export const folderOf = (path = ''): string =>
  path
    .split(/[/\\]/)
    .map((segment) => (segment === '' || segment === '.' ? '' : `${segment}/`))
    .join('');

function problemWith(folder: string, name: string): string | undefined {
  if (['', '.', '..'].includes(name)) return 'The file needs a name';
  // The server would drop what stands before it, and so might replace another file.
  if (/[/\\]/.test(name)) return 'The name holds a slash or a backslash';
  if (/[\p{Cc}\p{Surrogate}]/u.test(folder + name)) return 'The name holds a control character or a broken one';
  if (folder.split('/').includes('..')) return 'The folder path holds ".."';
  if (name.length > 512 || folder.length > 1024 || new TextEncoder().encode(folder + name).length > 2560) {
    return 'The name or the folder path is too long';
  }
  return undefined;
}

/** The server refuses a batch as a whole, so one bad name is caught here before it can hold up 99 good ones. */
export function checkName(folder: string, name: string): void {
  const problem = problemWith(folder, name);
  if (problem) throw new UploadError('invalid_name', problem);
}
