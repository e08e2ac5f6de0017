import { flushFolder } from '../durable-files.js';

interface Flush {
  done: Promise<void>;
  next?: Promise<void>;
}

/** Files made in one folder at about the same time share a flush of it. */
export class FolderFlushes {
  readonly #running = new Map<string, Flush>();

  constructor(private readonly flushOnce: (folder: string) => Promise<void> = flushFolder) {}

  /** Resolves after a flush that began no earlier than this call: one under way may have missed the new entry. */
  flush(folder: string): Promise<void> {
    const running = this.#running.get(folder);
    if (!running) return this.#begin(folder);
    running.next ??= running.done.catch(() => {}).then(() => this.#begin(folder));
    return running.next;
  }

  #begin(folder: string): Promise<void> {
    const flush: Flush = {
      done: this.flushOnce(folder).finally(() => {
        if (!flush.next) this.#running.delete(folder);
      }),
    };
    this.#running.set(folder, flush);
    return flush.done;
  }
}
