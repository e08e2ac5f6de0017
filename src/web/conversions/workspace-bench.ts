import { useMe, useWorkspace } from '../app/index.js';
import { type Bench, createBench } from './bench.js';

const benches = new Map<string, Bench>();

/** Each person has one in each workspace. */
export function useBench(): Bench {
  const owner = `${useMe().id} ${useWorkspace().id}`;
  const bench = benches.get(owner) ?? createBench();
  benches.set(owner, bench);
  return bench;
}
