import type { ReactNode } from 'react';
import { FormDialog } from './dialog.js';
import { openDialog } from './overlays.js';

interface Question {
  title: string;
  /** What will happen, and what will break. */
  description: ReactNode;
  confirmLabel: string;
  danger?: boolean;
  /** The dialog stays open while this runs, and shows what it throws. */
  onConfirm(): unknown;
}

export function confirm({ confirmLabel, onConfirm, ...question }: Question): void {
  openDialog((close) => <FormDialog {...question} submitLabel={confirmLabel} onSubmit={onConfirm} onClose={close} />);
}
