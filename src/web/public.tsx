import './styles.css';
import type { ComponentType } from 'react';
import { pageContext } from './lib/context.js';
import { mount } from './lib/mount.js';
import { wordErrorsForVisitors } from './ui/error-message.js';
import { onDemand } from './ui/on-demand.js';
import { Dialogs } from './ui/overlays.js';

const pages = import.meta.glob<{ default: ComponentType }>('./**/*.public.tsx');

const Page = onDemand(async () => {
  const [, load] = Object.entries(pages).find(([file]) => file.endsWith(`/${pageContext.page}.public.tsx`)) ?? [];
  if (!load) throw new Error(`There is no page named ${pageContext.page}`);
  return load();
});

wordErrorsForVisitors();
mount(
  <>
    <Page {...pageContext.props} />
    <Dialogs />
  </>,
);
