import { CircleAlert, CircleCheck, TriangleAlert, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button, IconButton } from './button.js';
import { messageOf } from './error-message.js';
import { createStore } from './store.js';

const icons = {
  success: <CircleCheck className="text-success" />,
  warning: <TriangleAlert className="text-warning" />,
  danger: <CircleAlert className="text-danger" />,
};

interface Toast {
  id: number;
  message: string;
  tone?: keyof typeof icons;
  action?: { label: string; run(): unknown };
  /** What it reports the state of. It replaces the toasts that reported an earlier state of the same. */
  subjects?: string[];
}

const toasts = createStore<Toast[]>([]);
let lastId = 0;

export function toast(message: string, options: Pick<Toast, 'tone' | 'action' | 'subjects'> = {}): void {
  const subjects = new Set(options.subjects);
  const isOutdated = (shown: Toast) =>
    (shown.message === message && !shown.action) || shown.subjects?.some((subject) => subjects.has(subject));
  const others = toasts.get().filter((shown) => !isOutdated(shown));
  toasts.set([...others.slice(-2), { id: ++lastId, message, ...options }]);
}

export const toastError = (error: unknown): void => toast(messageOf(error), { tone: 'danger' });

const dismiss = (id: number) => toasts.set(toasts.get().filter((shown) => shown.id !== id));

function ToastCard({ id, message, tone = 'success', action }: Toast) {
  const [held, setHeld] = useState(false);
  const lifetime = action || tone !== 'success' || message.length > 80 ? 12_000 : 4000;
  useEffect(() => {
    if (held) return;
    const timer = setTimeout(() => dismiss(id), lifetime);
    return () => clearTimeout(timer);
  }, [id, held, lifetime]);

  return (
    <div
      role="status"
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      className="pointer-events-auto flex max-w-md animate-appear items-center gap-2.5 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-float"
    >
      {icons[tone]}
      <p className="min-w-0 flex-1 py-1 wrap-anywhere">{message}</p>
      {action && (
        <Button
          size="sm"
          onClick={() => {
            dismiss(id);
            Promise.resolve().then(action.run).catch(toastError);
          }}
        >
          {action.label}
        </Button>
      )}
      <IconButton icon={X} label="Dismiss" size="sm" onClick={() => dismiss(id)} />
    </div>
  );
}

export function Toasts() {
  return (
    <div
      data-toasts
      aria-live="polite"
      className="pointer-events-none fixed inset-x-3 bottom-4 z-50 flex flex-col items-center gap-2"
    >
      {toasts.use().map((shown) => (
        <ToastCard key={shown.id} {...shown} />
      ))}
    </div>
  );
}
