import { useCallback, useState } from 'react';

/** A text that outlives a reload but not the tab. Where the browser refuses storage, it lasts as long as the page. */
export function useTabValue(name: string): [string | undefined, (value: string) => void] {
  const key = `holdfast.${name}`;
  const [value, setValue] = useState(() => {
    try {
      return sessionStorage.getItem(key) ?? undefined;
    } catch {
      return undefined;
    }
  });
  const keep = useCallback(
    (next: string) => {
      setValue(next);
      try {
        sessionStorage.setItem(key, next);
      } catch {}
    },
    [key],
  );
  return [value, keep];
}
