import type { DetailsChange } from '../../contract/details.js';
import { HoldfastError, UploadError } from '../errors.js';
import { checkName, emptyFile, folderOf } from './check-file.js';
import { type OpenSource, openSource } from './source.js';
import type { FileToUpload, UploadManyOptions, UploadOutcome } from './types.js';

export interface Entry {
  index: number;
  folder: string;
  name: string;
  contentType: string | undefined;
  visibility: FileToUpload['visibility'];
  details: DetailsChange;
  source: OpenSource;
  sent: number;
  /** The run's signal, with the file's own. */
  signal: AbortSignal | undefined;
  isCommitting: boolean;
}

const cancelled = () => new UploadError('cancelled', 'The upload was cancelled');

/** The books of one `uploadMany`: which files are to go, how far they are, and how each ended. */
export class UploadRun {
  readonly outcomes: UploadOutcome[] = [];
  readonly entries: Entry[] = [];
  #sentBytes = 0;
  #totalBytes = 0;

  constructor(readonly options: UploadManyOptions) {}

  async add(index: number, file: FileToUpload): Promise<void> {
    const folder = folderOf(file.path);
    const shared = this.options.signal;
    const signal = shared && file.signal ? AbortSignal.any([shared, file.signal]) : (shared ?? file.signal);
    let source: OpenSource | undefined;
    try {
      source = await openSource(file.source, signal);
      signal?.throwIfAborted();
      const name = file.name ?? source.name ?? '';
      checkName(folder, name);
      if (source.size === 0) throw emptyFile();
      const entry: Entry = {
        index,
        folder,
        name,
        source,
        contentType: file.contentType ?? source.contentType,
        visibility: file.visibility,
        details: { alt: file.alt, description: file.description, tags: file.tags, fields: file.fields },
        sent: 0,
        signal,
        isCommitting: false,
      };
      this.entries[index] = entry;
      file.signal?.addEventListener('abort', () => {
        if (!entry.isCommitting && !shared?.aborted) this.fail([entry], cancelled());
      });
      this.#totalBytes += source.size;
    } catch (error) {
      await source?.close?.();
      const name = file.name ?? source?.name ?? (typeof file.source === 'string' ? file.source : '');
      this.#endWith(index, folder + name, file.signal?.aborted ? cancelled() : error);
    }
  }

  progress(entry: Entry, sentBytes: number): void {
    if (!this.isOpen(entry)) return;
    this.#sentBytes += sentBytes - entry.sent;
    entry.sent = sentBytes;
    this.options.onFileProgress?.(entry.index, { sentBytes, totalBytes: entry.source.size });
    this.options.onProgress?.({ sentBytes: this.#sentBytes, totalBytes: this.#totalBytes });
  }

  end(index: number, outcome: UploadOutcome): void {
    this.outcomes[index] = outcome;
    this.options.onFileDone?.(index, outcome);
  }

  isOpen(entry: Entry): boolean {
    return this.outcomes[entry.index] === undefined;
  }

  /** Ends files with an error, unless it is an abort or a fault of the caller, which ends the whole run. */
  fail(entries: Entry[], error: unknown): void {
    for (const entry of entries.filter((each) => this.isOpen(each))) {
      this.#sentBytes -= entry.sent;
      this.#totalBytes -= entry.source.size;
      this.#endWith(entry.index, entry.folder + entry.name, error);
    }
  }

  #endWith(index: number, key: string, error: unknown): void {
    this.options.signal?.throwIfAborted();
    if (!(error instanceof HoldfastError)) throw error;
    const isEmpty = error instanceof UploadError && error.code === 'empty_file';
    this.end(index, { status: isEmpty ? 'skipped' : 'failed', key, error });
  }
}
