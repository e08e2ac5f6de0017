import { useCallback, useEffect, useRef, useState } from 'react';

const viewed = (): string | undefined => history.state?.viewing;

/** The file that is open in the viewer. It has an entry in the history, so that Back closes it. */
export function useViewer(): [string | undefined, (id: string | undefined) => void] {
  const [id, setId] = useState(viewed);
  /** Set while the history steps back from a closed viewer, which takes long enough to open another file. */
  const closing = useRef<{ next?: string }>(undefined);
  useEffect(() => {
    function follow() {
      if (closing.current?.next) history.pushState({ viewing: closing.current.next }, '');
      closing.current = undefined;
      setId(viewed());
    }
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);
  const show = useCallback((next: string | undefined) => {
    setId(next);
    if (closing.current) closing.current.next = next;
    else if (next) history[viewed() ? 'replaceState' : 'pushState']({ viewing: next }, '');
    else if (viewed()) {
      closing.current = {};
      history.back();
    }
  }, []);
  return [id, show];
}
