import { useRef } from 'react';

/** Render `input`, and call `open` from a click to show the system's chooser. */
export function useFileChooser(kind: 'file' | 'files' | 'folder', onChosen: (files: [File, ...File[]]) => void) {
  const ref = useRef<HTMLInputElement>(null);
  const input = (
    <input
      ref={ref}
      type="file"
      hidden
      multiple={kind === 'files'}
      {...(kind === 'folder' && { webkitdirectory: '' })}
      onChange={({ target }) => {
        const [first, ...others] = target.files ?? [];
        if (first) onChosen([first, ...others]);
        target.value = '';
      }}
    />
  );
  return { input, open: () => ref.current?.click() };
}
