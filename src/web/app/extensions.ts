// Each of these is the default export of a small file anywhere in src/web, found by the end of its name.
import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { FileStat } from '../../contract/files.js';
import type { Requirement } from './workspace.js';

export interface Extension<Props = object> {
  /** `() => import('./the-component.js')`, whose default export is shown. */
  load(): Promise<{ default: ComponentType<Props> }>;
  /** Hidden from those who lack it. */
  needs?: Requirement;
  /** Lower comes first. */
  order?: number;
}

export const navigationGroups = ['Library', 'Workflows', 'Workspace'] as const;

/** `<name>.screen.ts` */
export interface Screen extends Extension {
  /** A route such as `/inbox`. End it with `/*` to hold routes of its own. */
  path: string;
  nav?: { label: string; icon: LucideIcon; group: (typeof navigationGroups)[number] };
}

export const settingsGroups = ['Workspace', 'Delivery', 'Developers', 'Security', 'Personal', 'Server'] as const;

/** `<name>.settings.ts`, shown at `/settings/<slug>` under its label and description. */
export interface SettingsPage extends Extension {
  slug: string;
  label: string;
  description?: string;
  icon: LucideIcon;
  group: (typeof settingsGroups)[number];
}

export interface FileTabProps {
  file: FileStat;
}

/** `<name>.file-tab.ts`, shown at `/files/<asset id>/<slug>`. */
export interface FileTab extends Extension<FileTabProps> {
  slug: string;
  label: string;
  when?(file: FileStat): boolean;
}

export interface FileActionProps {
  files: { assetId: string; bucketId: string; key: string; name: string; contentType: string; size: number }[];
  onClose(): void;
}

/** `<name>.file-action.ts`: a menu entry for one file or a selection, which loads a dialog. */
export interface FileAction extends Extension<FileActionProps> {
  label: string;
  icon: LucideIcon;
  when?(files: FileActionProps['files']): boolean;
}

/** `<name>.header.ts`, shown at the right of the top bar. */
export type HeaderItem = Extension;
