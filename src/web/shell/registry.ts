import type { ReactNode } from 'react';
import type {
  Extension,
  FileAction,
  FileActionProps,
  FileTab,
  FileTabProps,
  HeaderItem,
  Screen,
  SettingsPage,
} from '../app/index.js';
import { onDemand } from '../ui/index.js';

function register<Entry extends Extension<Props>, Props extends object = object>(
  found: Record<string, unknown>,
  meanwhile?: ReactNode,
) {
  return Object.entries(found as Record<string, Entry>)
    .map(([id, entry]) => ({ ...entry, id, Component: onDemand<Props>(entry.load, meanwhile) }))
    .sort((a, b) => (a.order ?? 100) - (b.order ?? 100));
}

export const screens = register<Screen>(import.meta.glob('../**/*.screen.ts', { eager: true, import: 'default' }));
export const settingsPages = register<SettingsPage>(
  import.meta.glob('../**/*.settings.ts', { eager: true, import: 'default' }),
);
export const headerItems = register<HeaderItem>(
  import.meta.glob('../**/*.header.ts', { eager: true, import: 'default' }),
  null,
);
export const fileTabs = register<FileTab, FileTabProps>(
  import.meta.glob('../**/*.file-tab.ts', { eager: true, import: 'default' }),
);
export const fileActions = register<FileAction, FileActionProps>(
  import.meta.glob('../**/*.file-action.ts', { eager: true, import: 'default' }),
  null,
);
