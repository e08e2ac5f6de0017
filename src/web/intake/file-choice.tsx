import { CircleCheck, X } from 'lucide-react';
import { DropZone, FileIcon, formatBytes, IconButton, Progress } from '../ui/index.js';

interface FileChoiceProps {
  file: File | undefined;
  /** From 0 to 1, while it is being sent. */
  progress?: number;
  /** The name of the file that has arrived in this place. */
  sent?: string;
  disabled: boolean;
  hint: string;
  accept?: string;
  onChange(file: File | undefined): void;
}

/** A place to drop one file, and then that file. */
export function FileChoice({ file, progress, sent, onChange, ...zone }: FileChoiceProps) {
  const name = sent ?? file?.name;
  if (name === undefined)
    return <DropZone label="Choose a file, or drop it here" {...zone} onFiles={([first]) => onChange(first)} />;
  return (
    <div className="flex min-h-14 items-center gap-3 rounded-lg border px-3 py-2">
      <FileIcon contentType={file?.type ?? ''} className="size-6 stroke-[1.5]" />
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p className="font-medium wrap-anywhere">{name}</p>
        {sent || progress === undefined ? (
          <p className="text-xs text-muted">{file && !sent ? formatBytes(file.size) : 'Sent'}</p>
        ) : (
          <Progress value={progress} label={`Uploading ${name}`} />
        )}
      </div>
      {sent ? (
        <CircleCheck className="mr-2.5 size-5 text-success" />
      ) : (
        <IconButton
          icon={X}
          size="lg"
          label={`Remove ${name}`}
          disabled={zone.disabled}
          onClick={() => onChange(undefined)}
        />
      )}
    </div>
  );
}
