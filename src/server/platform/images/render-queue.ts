import { availableParallelism } from 'node:os';
import { second } from '../clock.js';
import { MiB } from '../sizes.js';
import { ImageBusyError } from './engine.js';

export interface QueueLimits {
  workers: number;
  /** For the estimates of the running tasks together. A task that needs more runs alone. */
  memoryBytes: number;
  waiting: number;
  waitMilliseconds: number;
}

/** A render holds a libuv thread, and so does every read of a file: two are always left for those. */
const spareThreads = (Number(process.env.UV_THREADPOOL_SIZE) || 4) - 2;

const defaultLimits: QueueLimits = {
  workers: Math.max(1, Math.min(spareThreads, Math.max(2, availableParallelism()))),
  memoryBytes: 256 * MiB,
  waiting: 256,
  waitMilliseconds: 20 * second,
};

const maxLullWaitMilliseconds = 100;

export interface Ticket {
  workspaceId: string;
  client: string;
  memoryBytes: number;
}

interface Waiter extends Ticket {
  start(): void;
  refuse(): void;
}

/** Each client's waiters, oldest first. The map's order is the order of turns. */
type Lines = Map<string, Waiter[]>;

const first = <Value>(map: Map<string, Value>): Value | undefined => map.values().next().value;
const lengthOf = (lines: Lines): number => [...lines.values()].reduce((sum, line) => sum + line.length, 0);

function sendToBack<Value>(map: Map<string, Value>, key: string): void {
  const value = map.get(key);
  if (map.delete(key)) map.set(key, value as Value);
}

/** The value with the highest measure; of equals, `preferred`. */
const largest = <Value>(map: Map<string, Value>, measure: (value: Value) => number, preferred?: Value): Value =>
  [...map.values()].reduce(
    (best, each) => (measure(each) > measure(best) ? each : best),
    preferred ?? (first(map) as Value),
  );

/**
 * Runs renders by turns between workspaces, and within a workspace between clients. What would wait too long is
 * refused with `ImageBusyError`. A full queue drops from whoever has most in it, so nobody can keep others out.
 */
export class RenderQueue {
  /** By workspace, in the order of turns. */
  readonly #workspaces = new Map<string, Lines>();
  #waiting = 0;
  #running = 0;
  #memoryBytes = 0;
  #lull: Promise<void> | undefined;
  #beginLull: (() => void) | undefined;

  constructor(private readonly limits = defaultLimits) {}

  async run<Result>(ticket: Ticket, task: () => Promise<Result>): Promise<Result> {
    await this.#turn(ticket);
    try {
      return await task();
    } finally {
      this.#running--;
      this.#memoryBytes -= ticket.memoryBytes;
      this.#advance();
    }
  }

  /**
   * Resolves for all callers together, once no task is waiting or after a tenth of a second. Whatever follows their
   * tasks can then be done as a group, while the last tasks keep the workers busy.
   */
  async lull(): Promise<void> {
    if (this.#waiting === 0) return;
    this.#lull ??= new Promise((resolve) => {
      const timer = setTimeout(() => this.#beginLull?.(), maxLullWaitMilliseconds);
      this.#beginLull = () => {
        clearTimeout(timer);
        this.#lull = undefined;
        this.#beginLull = undefined;
        resolve();
      };
    });
    await this.#lull;
  }

  #turn(ticket: Ticket): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = () => {
        clearTimeout(timer);
        this.#remove(waiter);
      };
      const waiter: Waiter = {
        ...ticket,
        start() {
          leave();
          resolve();
        },
        refuse: () => {
          leave();
          reject(new ImageBusyError('Too many images are being transformed. Try again shortly.'));
          this.#advance();
        },
      };
      const timer = setTimeout(waiter.refuse, this.limits.waitMilliseconds);
      this.#add(waiter);
      this.#advance();
      if (this.#waiting > this.limits.waiting) this.#newestOfLongestLine(ticket).refuse();
    });
  }

  #add(waiter: Waiter): void {
    const lines: Lines = this.#workspaces.get(waiter.workspaceId) ?? new Map();
    lines.set(waiter.client, [...(lines.get(waiter.client) ?? []), waiter]);
    this.#workspaces.set(waiter.workspaceId, lines);
    this.#waiting++;
  }

  #remove(waiter: Waiter): void {
    const lines = this.#workspaces.get(waiter.workspaceId) as Lines;
    const line = lines.get(waiter.client) as Waiter[];
    line.splice(line.indexOf(waiter), 1);
    if (line.length === 0) lines.delete(waiter.client);
    if (lines.size === 0) this.#workspaces.delete(waiter.workspaceId);
    if (--this.#waiting === 0) this.#beginLull?.();
  }

  /** On a tie the newcomer's own line loses, so that equals do not push each other out. */
  #newestOfLongestLine(newcomer: Ticket): Waiter {
    const lines = largest(this.#workspaces, lengthOf, this.#workspaces.get(newcomer.workspaceId));
    return largest(lines, (line) => line.length, lines.get(newcomer.client)).at(-1) as Waiter;
  }

  #advance(): void {
    while (this.#running < this.limits.workers) {
      const lines = first(this.#workspaces);
      const waiter = lines && first(lines)?.[0];
      if (!waiter) return;
      if (this.#running > 0 && this.#memoryBytes + waiter.memoryBytes > this.limits.memoryBytes) return;
      this.#running++;
      this.#memoryBytes += waiter.memoryBytes;
      waiter.start();
      sendToBack(lines, waiter.client);
      sendToBack(this.#workspaces, waiter.workspaceId);
    }
  }
}
