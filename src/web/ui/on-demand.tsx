import type { ComponentType, ReactNode } from 'react';
import { Loading } from './states.js';
import { createStore } from './store.js';

/**
 * A component whose code is fetched when it is first shown; `meanwhile` stands in for it until then.
 * Not React's `lazy`, whose placeholder stays for 300 ms however soon the code arrives, and again for each nested one.
 */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  meanwhile: ReactNode = <Loading />,
): ComponentType<Props> {
  const outcome = createStore<{ Component?: ComponentType<Props>; error?: unknown }>({});
  let asked = false;
  return function OnDemand(props: Props) {
    if (!asked) {
      asked = true;
      load().then(
        (module) => outcome.set({ Component: module.default }),
        (error: unknown) => outcome.set({ error }),
      );
    }
    const { Component, error } = outcome.use();
    if (error) throw error;
    return Component ? <Component {...props} /> : meanwhile;
  };
}
