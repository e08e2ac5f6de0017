import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useLayoutEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { keepFocus } from '../ui/focus.js';
import { Boundary } from '../ui/states.js';
import { Toasts } from '../ui/toast.js';
import { rootElement } from './context.js';
import { queryClient } from './queries.js';
import { theme } from './theme.js';

function Root({ children }: { children: ReactNode }) {
  const chosen = theme.use();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosen;
  }, [chosen]);
  return (
    <QueryClientProvider client={queryClient}>
      <Boundary>{children}</Boundary>
      <Toasts />
    </QueryClientProvider>
  );
}

export function mount(content: ReactNode): void {
  // A file dropped beside its target would otherwise take the page's place.
  addEventListener('dragover', (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = 'none';
  });
  keepFocus();
  createRoot(rootElement).render(<Root>{content}</Root>);
}
