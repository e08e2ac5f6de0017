/** The longest that a commit is held back, in milliseconds. */
const maxDelayMilliseconds = 8;

/** Writers that are about to ask for a transaction. A commit that waits for them saves each a flush of its own. */
export class GroupCommitWaiters {
  #count = 0;
  #wake: (() => void) | undefined;

  /** Call the result once, on arriving or giving up. */
  expect(): () => void {
    this.#count++;
    return () => {
      if (--this.#count === 0) this.#wake?.();
    };
  }

  /** Undefined if nobody is expected. One caller may wait at a time. */
  arrival(): Promise<void> | undefined {
    if (this.#count === 0) return undefined;
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.#wake?.(), maxDelayMilliseconds);
      this.#wake = () => {
        clearTimeout(timer);
        this.#wake = undefined;
        // The last to arrive has yet to ask.
        setImmediate(resolve);
      };
    });
  }
}
