import { constants, gunzipSync } from 'node:zlib';
import { type RunOptions, type RunResult, runProgram } from '../../sandbox/index.js';
import { KiB, MiB } from '../../sizes.js';
import { ConversionError, encrypted, unreadable } from '../conversion-error.js';
import {
  iconvName,
  portableName,
  unescapeName,
  unknownNames,
  warnOfTwinNames,
  withoutMacMetadata,
} from './archive-names.js';
import { type Engine, programDependency, runChild, type Task } from './engine.js';
import { readHead } from './read-head.js';

export const maxEntries = 50_000;

function isTar(block: Buffer): boolean {
  if (block.length < 512) return false;
  const sum = block.subarray(0, 512).reduce((total, byte, at) => total + (at >= 148 && at < 156 ? 32 : byte), 0);
  return Number.parseInt(block.toString('latin1', 148, 156), 8) === sum;
}

/** bsdtar reads many more formats, one of which lists local files to include. */
function recognise(head: Buffer): 'zip' | '7z' | 'rar' | 'tar' | undefined {
  if (isTar(head)) return 'tar';
  const magic = head.toString('hex', 0, 6);
  if (/^504b(0304|0506|0708)/.test(magic)) return 'zip';
  if (magic === '377abcaf271c') return '7z';
  if (magic === '526172211a07') return 'rar';
  try {
    return isTar(gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH })) ? 'tar' : undefined;
  } catch {
    return undefined;
  }
}

/** WinRAR lists a folder after its files, and libarchive then complains that it cannot unpack the folder. */
const folderComplaint = /^.*: Can't decompress an entry marked as a directory.*\n/gm;
/** Of more than this, the start may have been dropped, and a real complaint with it. */
const maxComplaintsLength = 250 * KiB;

/** bsdtar carries on past a damaged entry, so any other complaint counts as a failure. */
function requireSuccess({ exitCode, stderr: complaints }: RunResult, format: string): void {
  if (exitCode === 0 && complaints === '') return;
  const stderr = complaints.length < maxComplaintsLength ? complaints.replace(folderComplaint, '') : complaints;
  if (stderr !== complaints && /^bsdtar: Error exit delayed.*\s*$/.test(stderr)) return;
  if (/encrypt|passphrase/i.test(stderr)) throw encrypted();
  if (/can't be converted|cannot be converted/.test(stderr)) throw unknownNames();
  const [cause = ''] = stderr.replace(/^bsdtar: /, '').split('\n');
  throw unreadable(format, cause.replace(/\(null\)|: Unknown error.*/, '').slice(0, 200) || undefined);
}

/** Lists the names in the archive, and stops at the first entry beyond a limit. */
async function checkEntries({ input, inputFormat, outputFormat }: Task, run: RunOptions): Promise<string[]> {
  const refusal = new AbortController();
  const refuse = (...reason: ConstructorParameters<typeof ConversionError>) =>
    refusal.abort(new ConversionError(...reason));
  const maxBytes = run.limits.outputBytes;
  const names: string[] = [];
  let bytes = 0;
  let rest = '';
  const onOutput = (text: string) => {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      bytes += Number(/^\S+\s+\d+\s+\S+\s+\S+\s+(\d+)\s/.exec(line)?.[1] ?? 0);
      const name = /^(?:\S+\s+){7}\S+ (.*?)(?: (?:->|link to) .*)?$/.exec(line)?.[1] ?? '';
      if (names.push(name) > maxEntries) refuse('input_limit', `An archive may have at most ${maxEntries} entries`);
      if (bytes > maxBytes) refuse('input_limit', `The archive expands to more than ${Math.round(maxBytes / MiB)} MiB`);
      if (line.startsWith('h') && !outputFormat.startsWith('tar')) {
        refuse('unsupported_content', `The archive holds hard links, which ${outputFormat.toUpperCase()} cannot store`);
      }
    }
  };
  const signal = AbortSignal.any([refusal.signal, ...(run.signal ? [run.signal] : [])]);
  const listed = await runProgram('bsdtar', ['-tv', '--numeric-owner', '-f', input], { ...run, signal, onOutput });
  refusal.signal.throwIfAborted();
  requireSuccess(listed, inputFormat);
  return names.map(unescapeName);
}

const writers: Record<string, (level: number) => string[]> = {
  zip: (level) => ['--format=zip', `--options=zip:compression-level=${level}`],
  tar: () => ['--format=paxr'],
  'tar.gz': (level) => ['--format=paxr', '-z', `--options=gzip:compression-level=${level}`],
  '7z': (level) => ['--format=7zip', `--options=7zip:compression=lzma2,7zip:compression-level=${level}`],
};

export const archives: Engine = {
  name: 'libarchive',
  needs: [programDependency('bsdtar', 'libarchive-tools')],
  async convert(source) {
    const kind = recognise(await readHead(source.run.folder.file(source.input), 4 * KiB));
    if (!kind) throw unreadable(source.inputFormat, 'it is of another format');
    const isRewritten = kind === 'zip' && (await runChild<boolean>('zip', source, { output: 'rewritten.zip' }));
    const task = isRewritten ? { ...source, input: 'rewritten.zip' } : source;
    const encoding = kind === 'zip' ? 'utf-8' : kind === 'tar' && task.options.encoding;
    const env: Record<string, string> = encoding
      ? { TAR_READER_OPTIONS: `${kind}:hdrcharset=${iconvName(encoding)}` }
      : {};
    const run = { ...task.run, env };
    const names = await checkEntries(task, run);
    // Repacking overlooks bad checksums and encrypted data, which only a reading to the end reports.
    requireSuccess(
      await runProgram('bsdtar', ['-xOPf', task.input], { ...run, discardOutput: true }),
      task.inputFormat,
    );
    task.report(0.3);
    const level = { fast: 1, balanced: 6, maximum: 9 }[task.options.effort ?? 'balanced'];
    const format = writers[task.outputFormat]?.(level) ?? [];
    if (task.outputFormat === 'zip') warnOfTwinNames(task, names);
    const needsRenaming = task.outputFormat === 'zip' && names.some((name) => portableName(name) !== name);
    const output = needsRenaming ? 'repacked.zip' : task.output;
    // With `@`, entries pass from one archive to the other and never touch the disk.
    const args = ['-cP', ...format, ...withoutMacMetadata(task, names), '-f', output, `@${task.input}`];
    requireSuccess(await runProgram('bsdtar', args, run), task.inputFormat);
    if (needsRenaming) await runChild('portable-zip', task, { input: output });
  },
};
