import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Where a child finds its folder, so that no output or message gives away the server's paths. */
export const sandboxWorkDir = '/job';

/** Not all of /usr, since applications and their data are often kept in /usr/src or /usr/local. */
const systemFolders = [
  ...['bin', 'sbin', 'lib', 'lib32', 'lib64'].flatMap((name) => [`/usr/${name}`, `/${name}`]),
  ...['libexec', 'share', 'local/bin', 'local/lib', 'local/share/fonts'].map((name) => `/usr/${name}`),
];
/** What the loader, fonts, LibreOffice and Chromium read outside /usr. None of it is secret. */
const systemSettings = [
  ...['ld.so.cache', 'alternatives', 'fonts', 'libreoffice', 'papersize', 'chromium.d'].map((name) => `/etc/${name}`),
  '/var/cache/fontconfig',
  '/var/lib/libreoffice',
  '/var/spool/libreoffice',
];

const readOnly = (path: string): string[] => ['--ro-bind-try', path, path];

function mirror(path: string): string[] {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? ['--symlink', readlinkSync(path), path] : readOnly(path);
}

/** The files of a program that was installed outside the system's folders. */
function filesOf(program: string): string[] {
  if (systemFolders.some((folder) => program.startsWith(`${folder}/`))) return [];
  const bundle = /^\/opt\/(libreoffice|calibre)[^/]*/.exec(program)?.[0];
  return bundle ? [bundle] : [program, join(dirname(program), '../lib')];
}

/** Arguments that run `program` with no network, no other processes, and only the system's files and `mounts`. */
export function bubblewrapArguments(program: string, readable: string[], mounts: string[] = []): string[] {
  const realProgram = realpathSync(program);
  return [
    ...['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL', '--hostname', 'sandbox'],
    ...systemFolders.flatMap(mirror),
    ...['--proc', '/proc', '--dev', '/dev'],
    ...mounts,
    ...[...systemSettings, ...filesOf(realProgram), ...readable].flatMap(readOnly),
    // Both are held in memory, which no limit would count.
    ...['--remount-ro', '/dev', '--remount-ro', '/'],
    '--',
    realProgram,
  ];
}
