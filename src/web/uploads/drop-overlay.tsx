import { CloudUpload } from 'lucide-react';

export function DropOverlay({ children }: { children: string }) {
  return (
    <div className="pointer-events-none absolute inset-2 z-20 flex items-start justify-center rounded-xl border-2 border-dashed border-accent bg-accent/8 px-4 pt-[30vh]">
      <p className="flex min-w-0 items-center gap-2 rounded-full bg-accent px-4 py-2 font-medium text-on-accent shadow-float">
        <CloudUpload />
        <span className="truncate">{children}</span>
      </p>
    </div>
  );
}
