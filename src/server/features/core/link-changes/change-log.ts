import { perServer } from '../../feature.js';
import type { LinkChange } from './link-change.js';
import { linkFeed } from './link-feed.js';

/** The subject that stands for one key of a bucket. Files, buckets and workspaces are named by their ids. */
export const keySubject = (bucketId: string, key: string): string => `${bucketId}/${key}`;

/** The subject that every notice about a workspace, or about anything in it, names. */
export const workspaceWildcard = (workspaceId: string): string => `${workspaceId}/*`;

function subjectsOf({ workspaceId, bucketId, fileId, key }: LinkChange): string[] {
  const narrow = [fileId, bucketId !== null && key !== null ? keySubject(bucketId, key) : null].filter(
    (subject) => subject !== null,
  );
  const named = narrow.length > 0 ? narrow : [bucketId ?? workspaceId].filter((subject) => subject !== null);
  return workspaceId === null ? named : [...named, workspaceWildcard(workspaceId)];
}

/** Numbers the notices that this process has heard, and remembers the last one about each subject. */
export class ChangeLog {
  /** How many notices have been heard. */
  version = 0;
  /** Nothing is known of the notices up to this one, so any of them may have named anything. */
  #horizon = 0;
  /** Oldest first. */
  readonly #lastNotice = new Map<string, number>();

  constructor(private readonly capacity = 20_000) {}

  record(change: LinkChange): void {
    this.version++;
    const subjects = subjectsOf(change);
    if (subjects.length === 0) this.#shrink(0, this.version);
    for (const subject of subjects) {
      this.#lastNotice.delete(subject);
      this.#lastNotice.set(subject, this.version);
    }
    if (this.#lastNotice.size > this.capacity) this.#shrink(this.capacity / 2, this.#horizon);
  }

  /** Whether a notice after `version` may have named one of the subjects. With no subjects, any notice counts. */
  hasChanged(subjects: readonly string[], version: number): boolean {
    if (version === this.version) return false;
    if (version < this.#horizon || subjects.length === 0) return true;
    return subjects.some((subject) => (this.#lastNotice.get(subject) ?? 0) > version);
  }

  #shrink(size: number, horizon: number): void {
    this.#horizon = horizon;
    for (const [subject, version] of this.#lastNotice) {
      if (this.#lastNotice.size <= size) return;
      this.#lastNotice.delete(subject);
      this.#horizon = Math.max(this.#horizon, version);
    }
  }
}

export const changeLog = perServer((services) => {
  const log = new ChangeLog();
  linkFeed(services).subscribe((change) => log.record(change));
  return log;
});
