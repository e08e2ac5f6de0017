import { setImmediate } from 'node:timers/promises';
import { second } from '../../../platform/clock.js';
import { perServer, type Services } from '../../feature.js';
import type { LinkChange } from './link-change.js';
import { noticeRetention } from './prune-changes.js';
import { type Cursor, readChanges } from './read-changes.js';

/** How long another process's change may go unnoticed by `whenFresh`. */
export const maxLinkLag = second;

const everything: LinkChange = { source: 'link_changes', workspaceId: null, bucketId: null, fileId: null, key: null };

/**
 * Follows the link-changed notices of every process and node, and hands them to this process's caches.
 * It reads only when asked. If it may have missed any, it reports a change to everything, as it does the first time.
 */
export class LinkFeed {
  readonly #listeners: ((change: LinkChange) => void)[] = [];
  #cursor: Cursor | undefined;
  /** When the last finished reading began, by the database's generation, the timer and the clock. */
  #read = { generation: -1, elapsed: 0, at: 0 };
  #reading: Promise<void> | undefined;
  #nextReading: Promise<void> | undefined;
  #readingAfterTurn: Promise<void> | undefined;

  constructor(private readonly services: Pick<Services, 'db' | 'clock'>) {}

  subscribe(listener: (change: LinkChange) => void): void {
    this.#listeners.push(listener);
  }

  /** Resolves once listeners have heard of all that any node committed before the call. Callers share queries. */
  catchUp(): Promise<void> {
    if (!this.#reading) {
      this.#reading = this.#deliver().finally(() => {
        this.#reading = undefined;
      });
      return this.#reading;
    }
    // The reading under way began before this call, so it may lack a commit that the caller knows of.
    const readAgain = () => {
      this.#nextReading = undefined;
      return this.#reading ?? this.catchUp();
    };
    this.#nextReading ??= this.#reading.then(readAgain, readAgain);
    return this.#nextReading;
  }

  /** `catchUp` for requests: all that arrive in one turn of the event loop share a query. */
  whenCurrent(): Promise<void> {
    this.#readingAfterTurn ??= setImmediate().then(() => {
      this.#readingAfterTurn = undefined;
      return this.catchUp();
    });
    return this.#readingAfterTurn;
  }

  /**
   * Like `catchUp`, but content with this process's own commits and with others' up to `maxLinkLag` ago.
   * Undefined when there is nothing to wait for, so that hot paths meet no promise.
   */
  whenFresh(): Promise<void> | undefined {
    const { generation, elapsed } = this.#read;
    const isFresh = generation === this.services.db.generation && performance.now() - elapsed < maxLinkLag;
    return isFresh ? undefined : this.catchUp();
  }

  async #deliver(): Promise<void> {
    const { db, clock } = this.services;
    const began = { generation: db.generation, elapsed: performance.now(), at: clock.now() };
    const { cursor, changes } = await readChanges(db.read, this.#cursor);
    const mayBePruned = clock.now() - this.#read.at > noticeRetention / 2;
    for (const change of changes && !mayBePruned ? changes : [everything]) {
      for (const listener of this.#listeners) listener(change);
    }
    this.#cursor = cursor;
    this.#read = began;
  }
}

export const linkFeed = perServer((services) => new LinkFeed(services));
