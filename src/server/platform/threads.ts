import { Piscina } from 'piscina';

export type Thread = Piscina;
type ThreadOptions = NonNullable<ConstructorParameters<typeof Piscina>[0]>;

// What a call was given is garbage once it returns, and V8 would let tens of mebibytes of that pile up.
const resourceLimits = { maxYoungGenerationSizeMb: 6 };

/** One worker thread that runs a module's exports in the order of the calls. It is replaced if it dies. */
export const startThread = (module: URL, options: ThreadOptions = {}): Thread =>
  new Piscina({ filename: module.href, minThreads: 1, maxThreads: 1, recordTiming: false, resourceLimits, ...options })
    // A thread's death also fails the calls that it was running; unheard, the event would end the process.
    .on('error', () => {});
