/**
 * What one public bucket with `trash_on_delete` should serve. Every write goes into its file's history when it is
 * accepted and shows once it has landed; the last entry that has landed is current.
 */
export class LinkModel {
  /** Also those that only a pending upload has begun, which have no `id` yet. */
  files = [];
  schedules = [];

  get live() {
    return this.files.filter((file) => file.id && !file.isTrashed);
  }

  get trashed() {
    return this.files.filter((file) => file.isTrashed);
  }

  /** The file that has a key, or that an upload is about to make there. */
  at(key) {
    return this.files.find((file) => file.key === key && !file.isTrashed);
  }

  currentOf(file) {
    return file.history.findLast((write) => write.number !== undefined);
  }

  revisionsOf(file) {
    return file.history.filter((write) => write.number !== undefined && !write.isRollback);
  }

  accept(key, content) {
    if (!this.at(key)) this.files.push({ key, history: [], grants: [], isPrivate: false });
    const write = { content };
    this.at(key).history.push(write);
    return write;
  }

  /** Returns the file that the write must have gone to, or undefined if it must have been cancelled. */
  land(write, { id, number }) {
    let file = this.files.find(({ history }) => history.includes(write));
    if (!file) return undefined;
    const revived = !file.id && this.trashed.find((other) => other.key === file.key && other.isRevivable);
    if (revived) {
      this.#forget(file);
      file = Object.assign(revived, { isTrashed: false, history: [...revived.history, ...file.history] });
    }
    file.id ??= id;
    write.number = number;
    return file;
  }

  rollBack(file, revision) {
    file.history.push({ ...revision, isRollback: true });
  }

  delete(key, { isPlain = false } = {}) {
    const file = this.at(key);
    if (!file?.id) return this.#forget(file);
    for (const other of this.trashed) if (other.key === key) other.isRevivable = false;
    const history = file.history.filter((write) => write.number !== undefined);
    Object.assign(file, { isTrashed: true, isRevivable: isPlain, history });
  }

  moveFolder(from, to) {
    for (const file of this.files.filter(({ key, isTrashed }) => key.startsWith(from) && !isTrashed)) {
      const key = to + file.key.slice(from.length);
      // An upload that has no file yet displaces nothing.
      if (!file.id && this.at(key)) continue;
      this.delete(key);
      file.key = key;
    }
  }

  runSchedules() {
    for (const { file, revision } of this.schedules.splice(0)) if (!file.isTrashed) this.rollBack(file, revision);
  }

  #forget(file) {
    this.files = this.files.filter((other) => other !== file);
  }
}
