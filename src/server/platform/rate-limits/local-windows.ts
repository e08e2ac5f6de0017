import type { Clock } from '../clock.js';

/** A fixed window, which opens with its first hit. */
export interface RateWindow {
  hits: number;
  endsAt: number;
}

const capacity = 100_000;

/** The latest that an open window can end. One that ends later dates from before the clock stepped back. */
export const latestWindowEnd = (now: number, length: number): number => now + 2 * length;

/** Windows of one length, counted on this node alone and without waiting. */
export class LocalWindows {
  /** In the order that they opened, and so in the order that they end. */
  readonly #windows = new Map<string, RateWindow>();

  constructor(
    private readonly clock: Clock,
    private readonly length: number,
  ) {}

  /** The window that it returns goes on counting, so read it at once. */
  hit(key: string): RateWindow {
    const now = this.clock.now();
    let window = this.#windows.get(key);
    if (!window || !this.#isOpen(window, now)) {
      this.#windows.delete(key);
      if (this.#windows.size >= capacity) this.#shrink(capacity * 0.9);
      window = { hits: 0, endsAt: now + this.length };
      this.#windows.set(key, window);
    }
    window.hits++;
    return window;
  }

  peek(key: string): RateWindow | undefined {
    const window = this.#windows.get(key);
    return window && this.#isOpen(window, this.clock.now()) ? window : undefined;
  }

  prune(): void {
    this.#shrink(capacity);
  }

  #isOpen({ endsAt }: RateWindow, now: number): boolean {
    return endsAt > now && endsAt <= latestWindowEnd(now, this.length);
  }

  /** Drops what has ended, and then the oldest beyond `size`. */
  #shrink(size: number): void {
    const now = this.clock.now();
    for (const [key, window] of this.#windows) {
      if (this.#isOpen(window, now) && this.#windows.size <= size) return;
      this.#windows.delete(key);
    }
  }
}
