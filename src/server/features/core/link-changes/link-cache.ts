import { LRUCache } from 'lru-cache';
import { type Clock, minute } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import { type ChangeLog, changeLog } from './change-log.js';
import { type LinkFeed, linkFeed } from './link-feed.js';

/**
 * The backstop for a change that raises no notice. It is shorter than the grace of a blob that nothing names, and
 * than the interval at which a variant's use is noted.
 */
const longestLife = 5 * minute;

/** Through this, whatever works out a cached value says what would outdate it. */
export interface Validity {
  /**
   * Adds the ids of files, buckets or workspaces, or a `keySubject`. A value that names none is outdated by any notice.
   * Once the value has been returned, name a subject before reading about it.
   */
  dependOn(...subjects: string[]): void;
  /** For what changes with the time alone. 0 keeps the value from being used again. */
  expireAt(instant: number): void;
}

class Entry<Value> implements Validity {
  value!: Value | Promise<Value>;
  subjects: string[] = [];

  constructor(
    /** The last notice that is known not to outdate the value. */
    public version: number,
    public expiresAt: number,
  ) {}

  dependOn(...subjects: string[]): void {
    this.subjects = this.subjects.concat(subjects);
  }

  expireAt(instant: number): void {
    this.expiresAt = Math.min(this.expiresAt, instant);
  }
}

export interface LinkCacheBounds {
  maxBytes: number;
  /** Roughly what one value takes, without its key. */
  entryBytes: number;
}

/** Remembers what was looked up for a link until a link-changed notice names it. */
export class LinkCache<Value> {
  readonly #entries: LRUCache<string, Entry<Value>>;
  readonly #feed: LinkFeed;
  readonly #changes: ChangeLog;
  readonly #clock: Clock;

  constructor(
    services: Services,
    private readonly load: (key: string, validity: Validity) => Promise<Value>,
    { maxBytes, entryBytes }: LinkCacheBounds,
  ) {
    // What is worked out from a key tends to keep a second copy of it.
    this.#entries = new LRUCache({ maxSize: maxBytes, sizeCalculation: (_, key) => entryBytes + 2 * key.length });
    this.#feed = linkFeed(services);
    this.#changes = changeLog(services);
    this.#clock = services.clock;
  }

  /**
   * Returns the value itself when it is at hand, so that hot paths need not wait for a promise. Another node's change
   * may take `maxLinkLag` to show; where it must not, wait for the feed's `whenCurrent` first.
   */
  get(key: string): Value | Promise<Value> {
    const reading = this.#feed.whenFresh();
    return reading ? reading.then(() => this.#lookUp(key)) : this.#lookUp(key);
  }

  #lookUp(key: string): Value | Promise<Value> {
    const now = this.#clock.now();
    const known = this.#entries.get(key);
    // An entry with more than a whole life left dates from before the clock stepped back.
    const isLive = known && known.expiresAt > now && known.expiresAt <= now + longestLife;
    if (isLive && this.#holds(known)) return known.value;
    // Stamped before the query runs: a notice that comes meanwhile outdates the answer on arrival.
    const entry = new Entry<Value>(this.#changes.version, now + longestLife);
    const loading = this.load(key, entry);
    entry.value = loading;
    this.#entries.set(key, entry);
    const forget = () => this.#entries.peek(key) === entry && this.#entries.delete(key);
    loading.then((value) => {
      entry.value = value;
      if (entry.expiresAt <= now) forget();
    }, forget);
    return loading;
  }

  #holds(entry: Entry<Value>): boolean {
    const { version } = this.#changes;
    if (entry.version === version) return true;
    // A value that is still loading has not named all its subjects.
    if (entry.value instanceof Promise || this.#changes.hasChanged(entry.subjects, entry.version)) return false;
    entry.version = version;
    return true;
  }
}
