import { useEffect, useState } from 'react';
import type { CallOptions, Client } from '../../sdk/index.js';
import { clientForLongWork, refresh } from '../app/index.js';
import {
  Button,
  createStore,
  Dialog,
  formatNumber,
  messageOf,
  openDialog,
  Progress,
  type Store,
  toast,
} from '../ui/index.js';

interface Standing {
  finished: number;
  waitingForLimit?: boolean;
}

function ProgressDialog({
  title,
  total,
  standing,
  onStop,
}: {
  title: string;
  total: number;
  standing: Store<Standing>;
  onStop(): void;
}) {
  const { finished, waitingForLimit } = standing.use();
  // Quick work ends before the dialog would have been read.
  const [due, setDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), 800);
    return () => clearTimeout(timer);
  }, []);
  if (!due) return null;
  return (
    <Dialog title={title} onClose={onStop} footer={<Button onClick={onStop}>Stop</Button>}>
      <Progress label={title} value={finished / total} />
      <p className="text-muted tabular-nums">
        {formatNumber(finished)} of {formatNumber(total)}
        {waitingForLimit && '. Waiting a moment: your plan limits the changes in a minute.'}
      </p>
    </Dialog>
  );
}

/** Does one thing to each item, with progress and a way to stop. Failures are reported; it resolves with the successes. */
export async function forEach<Item extends { name: string }>(
  title: string,
  items: readonly Item[],
  work: (item: Item, request: Client['request']) => Promise<unknown>,
): Promise<Item[]> {
  const standing = createStore<Standing>({ finished: 0 });
  const stopper = new AbortController();
  const send = clientForLongWork().request as (route: string, options: object) => Promise<unknown>;
  const call: CallOptions = {
    signal: stopper.signal,
    retry: { onRetry: () => standing.set({ ...standing.get(), waitingForLimit: true }) },
  };
  const request = ((route: string, options: object) => send(route, { ...options, ...call })) as Client['request'];
  let closeDialog: (() => void) | undefined;
  if (items.length > 1) {
    openDialog((close) => {
      closeDialog = close;
      return <ProgressDialog total={items.length} onStop={() => stopper.abort()} {...{ title, standing }} />;
    });
  }

  const done: Item[] = [];
  const failures: string[] = [];
  for (const item of items) {
    if (stopper.signal.aborted) break;
    try {
      await work(item, request);
      done.push(item);
    } catch (error) {
      if (!stopper.signal.aborted) failures.push(`“${item.name}”: ${messageOf(error)}`);
    }
    standing.set({ finished: done.length + failures.length });
  }
  closeDialog?.();
  const [first, ...others] = failures;
  if (first)
    toast(others.length > 0 ? `${first} ${formatNumber(others.length)} more failed too.` : first, { tone: 'danger' });
  void refresh();
  return done;
}
