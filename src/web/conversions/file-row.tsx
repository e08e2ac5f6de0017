import type { ReactNode } from 'react';
import type { Conversion } from '../../contract/conversions.js';
import { FileIcon } from '../ui/index.js';

export const FileRows = ({ label, children }: { label: string; children: ReactNode }) => (
  <ul aria-label={label} className="divide-y rounded-lg border bg-surface">
    {children}
  </ul>
);

/** What a result lacks. */
export const Warnings = ({ job }: { job: Pick<Conversion, 'warnings'> }) =>
  job.warnings.map(({ message }) => (
    <p key={message} className="text-warning">
      {message}
    </p>
  ));

interface FileRowProps {
  name: string;
  contentType: string | null | undefined;
  detail: ReactNode;
  /** Its controls. */
  children: ReactNode;
}

export function FileRow({ name, contentType, detail, children }: FileRowProps) {
  return (
    <li className="flex flex-wrap items-center justify-end gap-x-3 gap-y-2 px-3 py-2.5">
      <div className="flex min-w-0 flex-1 basis-48 items-center gap-3">
        <FileIcon contentType={contentType ?? ''} className="size-5 shrink-0" />
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium" title={name}>
            {name}
          </p>
          <div className="flex flex-col gap-1 text-xs text-muted wrap-anywhere">{detail}</div>
        </div>
      </div>
      <div className="flex items-center gap-2">{children}</div>
    </li>
  );
}
