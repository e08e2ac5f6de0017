import { constants, gunzipSync } from 'node:zlib';
import { type RunOptions, type RunResult, runProgram } from '../../sandbox/index.js';
import { KiB, MiB } from '../../sizes.js';
import { ConversionError, encrypted, unreadable } from '../conversion-error.js';
import { type Engine, programDependency, type Task } from './engine.js';
import { readHead } from './read-head.js';
import { zipCharset } from './zip-names.js';

const maxEntries = 50_000;

function isTar(block: Buffer): boolean {
  if (block.length < 512) return false;
  const sum = block.subarray(0, 512).reduce((total, byte, at) => total + (at >= 148 && at < 156 ? 32 : byte), 0);
  return Number.parseInt(block.toString('latin1', 148, 156), 8) === sum;
}

/** bsdtar reads many more formats, one of which lists local files to include. */
function recognise(head: Buffer): 'zip' | '7z' | 'tar' | undefined {
  if (isTar(head)) return 'tar';
  const magic = head.toString('hex', 0, 6);
  if (/^504b(0304|0506|0708)/.test(magic)) return 'zip';
  if (magic === '377abcaf271c') return '7z';
  try {
    return isTar(gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH })) ? 'tar' : undefined;
  } catch {
    return undefined;
  }
}

/** bsdtar carries on past a damaged entry, so any complaint counts as a failure. */
function requireSuccess({ exitCode, stderr }: RunResult, format: string): void {
  if (exitCode === 0 && stderr === '') return;
  if (/encrypt|passphrase/i.test(stderr)) throw encrypted();
  const [cause = ''] = stderr.replace(/^bsdtar: /, '').split('\n');
  throw unreadable(format, cause.replace(/\(null\)|: Unknown error.*/, '').slice(0, 200) || undefined);
}

/** Lists the archive, and stops at the first entry beyond a limit. */
async function checkEntries({ input, inputFormat, outputFormat }: Task, run: RunOptions): Promise<void> {
  const refusal = new AbortController();
  const refuse = (...reason: ConstructorParameters<typeof ConversionError>) =>
    refusal.abort(new ConversionError(...reason));
  const maxBytes = run.limits.outputBytes;
  let entries = 0;
  let bytes = 0;
  let rest = '';
  const onOutput = (text: string) => {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      bytes += Number(/^\S+\s+\d+\s+\S+\s+\S+\s+(\d+)\s/.exec(line)?.[1] ?? 0);
      if (++entries > maxEntries) refuse('input_limit', `An archive may have at most ${maxEntries} entries`);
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
  async convert(task) {
    const path = task.run.folder.file(task.input);
    const kind = recognise(await readHead(path, 4 * KiB));
    if (!kind) throw unreadable(task.inputFormat, 'it is of another format');
    const env: Record<string, string> =
      kind === 'zip' ? { TAR_READER_OPTIONS: `zip:hdrcharset=${await zipCharset(path, maxEntries)}` } : {};
    const run = { ...task.run, env };
    await checkEntries(task, run);
    // Repacking overlooks bad checksums and encrypted data, which only a reading to the end reports.
    requireSuccess(
      await runProgram('bsdtar', ['-xOPf', task.input], { ...run, discardOutput: true }),
      task.inputFormat,
    );
    task.report(0.3);
    const level = { fast: 1, balanced: 6, maximum: 9 }[task.options.effort ?? 'balanced'];
    const format = writers[task.outputFormat]?.(level) ?? [];
    // With `@`, entries pass from one archive to the other and never touch the disk.
    const repacked = await runProgram('bsdtar', ['-cP', ...format, '-f', task.output, `@${task.input}`], run);
    requireSuccess(repacked, task.inputFormat);
  },
};
