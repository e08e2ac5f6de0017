import { createStore, type Store } from '../ui/store.js';

/** Browsers can be set to refuse storage; the value then lasts as long as the page. */
function attempt<Value>(use: () => Value): Value | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** A text that the browser remembers. With `shared`, a change in one tab reaches the others. */
export function persistedStore<Value extends string>(name: string, fallback: Value, shared = false): Store<Value> {
  const key = `holdfast.${name}`;
  const read = () => (attempt(() => localStorage.getItem(key)) ?? fallback) as Value;
  const store = createStore(read());
  if (shared) addEventListener('storage', (event) => event.key === key && store.set(read()));
  return {
    ...store,
    set(value) {
      attempt(() => localStorage.setItem(key, value));
      store.set(value);
    },
  };
}
