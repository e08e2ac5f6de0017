import { Check, Copy } from 'lucide-react';
import { useEffect, useState } from 'react';
import { IconButton } from './button.js';
import { Input } from './fields.js';
import { toastError } from './toast.js';

export async function copyText(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Plain HTTP on an intranet has no clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill, { once: true });
  if (!document.execCommand('copy')) throw new Error('The browser refused to copy. Select the text and copy it.');
}

export function CopyButton({ value, label, variant }: { value: string; label: string; variant?: 'secondary' }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={label}
      variant={variant}
      onClick={() => copyText(value).then(() => setCopied(true), toastError)}
    >
      <span className="sr-only" aria-live="polite">
        {copied && 'Copied'}
      </span>
    </IconButton>
  );
}

/** `label` names the value for screen readers; wrap it in a `Field` to show one. */
export function CopyField({ value, label }: { value: string; label: string }) {
  return (
    <div className="flex min-w-0 gap-1.5">
      <Input
        readOnly
        aria-label={label}
        value={value}
        onFocus={(event) => event.target.select()}
        className="truncate font-mono text-xs"
      />
      <CopyButton value={value} label={`Copy ${label}`} variant="secondary" />
    </div>
  );
}

export function CodeBlock({ code, label }: { code: string; label: string }) {
  return (
    <div className="flex min-w-0 items-start rounded-lg border bg-canvas p-1">
      <pre className="min-w-0 flex-1 self-center px-2 py-1.5 font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere">
        {code}
      </pre>
      <CopyButton value={code} label={`Copy ${label}`} />
    </div>
  );
}
