import { formatOfName, outputsFor } from '../../contract/conversion-formats.js';
import type {
  ConversionCatalog,
  ConversionLimits,
  ConversionOptions,
  NewConversion,
} from '../../contract/conversions.js';
import type { Client } from '../../sdk/index.js';
import { createStore, formatBytes, messageOf } from '../ui/index.js';

export type Source = File | { assetId: string; name: string; size: number };

export interface Item {
  key: number;
  source: Source;
  /** The format that was chosen, if any. */
  to?: string;
  /** Those of its last try. */
  options?: ConversionOptions;
  state: 'ready' | 'waiting' | 'uploading' | 'converting' | 'complete' | 'failed';
  /** From 0 to 1, within the state. */
  progress?: number | undefined;
  job?: NewConversion;
  problem?: string | undefined;
  stopper?: AbortController;
}

/** What the visitor may convert. */
export interface Capabilities {
  groups: ConversionCatalog['groups'];
  limits: ConversionLimits;
}

/** A file's possible formats, the likeliest first, or why it has none. */
export function choicesFor(
  { groups, limits }: Capabilities,
  { name, size }: Source,
): { outputs: string[]; refusal?: string } {
  const from = formatOfName(name);
  const outputs = outputsFor(groups, from).sort((a, b) => Number(a === from) - Number(b === from));
  const isVideo = groups.some(({ id, inputs }) => id === 'video' && inputs.includes(from));
  const limit = isVideo ? limits.videoMaxBytes : limits.maxBytes;
  if (outputs.length === 0) return { outputs, refusal: 'This kind of file cannot be converted here.' };
  if (size === 0) return { outputs: [], refusal: 'The file is empty.' };
  return size > limit ? { outputs: [], refusal: `The file is over the limit of ${formatBytes(limit)}.` } : { outputs };
}

const atOnce = 2;
/** Waits out "too many at once" for up to ten minutes. */
const retry = { retries: 120, maxWaitSeconds: 60 };

export type ConversionQueue = ReturnType<typeof createConversionQueue>;

/** The files being converted. It lives outside React, so that work goes on while another screen is open. */
export function createConversionQueue() {
  const items = createStore<Item[]>([]);
  const waiting: (() => Promise<void>)[] = [];
  let lastKey = 0;
  let running = 0;
  const change = (key: number, changes: Partial<Item>) =>
    items.set(items.get().map((item) => (item.key === key ? { ...item, ...changes } : item)));

  async function work(): Promise<void> {
    running++;
    for (let next = waiting.shift(); next; next = waiting.shift()) await next();
    running--;
  }

  function start(client: Client, { key, source }: Item, to: string, options: ConversionOptions): void {
    const stopper = new AbortController();
    change(key, { to, options, stopper, state: 'waiting', progress: undefined, problem: undefined });
    waiting.push(async () => {
      try {
        const job = await client.conversions.convert(source, {
          ...{ to, options, name: source.name, retry, signal: stopper.signal },
          onUpload: (progress) => change(key, { state: 'uploading', progress }),
          // Only some engines tell how far they are.
          onProgress: (job) =>
            change(key, { job, state: 'converting', progress: job.progress > 5 ? job.progress / 100 : undefined }),
        });
        change(key, { job, state: 'complete' });
      } catch (error) {
        change(key, { state: 'failed', problem: messageOf(error) });
      }
    });
    if (running < atOnce) void work();
  }

  return {
    items,
    change,
    start,
    add: (sources: Source[]) =>
      items.set([...items.get(), ...sources.map((source): Item => ({ key: ++lastKey, source, state: 'ready' }))]),
    remove({ key, stopper }: Item): void {
      stopper?.abort();
      items.set(items.get().filter((item) => item.key !== key));
    },
  };
}
