import { useMe, useWorkspace } from '../app/index.js';
import { type ConversionQueue, createConversionQueue } from './queue.js';

const benches = new Map<string, ConversionQueue>();

/** Each person has one in each workspace. */
export function useConversionQueue(): ConversionQueue {
  const owner = `${useMe().id} ${useWorkspace().id}`;
  const queue = benches.get(owner) ?? createConversionQueue();
  benches.set(owner, queue);
  return queue;
}
