import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button, IconButton } from './button.js';
import { cx } from './cx.js';
import { returnFocus } from './focus.js';
import { Form, type FormProps } from './form.js';

const box = 'relative max-h-full w-full animate-appear rounded-xl border bg-surface';
const shapes = {
  sm: `${box} max-w-md`,
  md: `${box} max-w-xl`,
  lg: `${box} max-w-3xl`,
  xl: `${box} max-w-6xl`,
  drawer: 'fixed inset-y-0 left-0 w-72 bg-canvas',
};

export interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  size?: keyof typeof shapes;
  /** Leaves the whole box to the children; the title is only read aloud. */
  bare?: boolean;
  /** For what is shown only once: a click beside the box does not close it. */
  persistent?: boolean;
  footer?: ReactNode;
  onClose(): void;
  children?: ReactNode;
}

const Actions = ({ children }: { children: ReactNode }) => (
  <div className="flex flex-wrap justify-end gap-2 pt-1">{children}</div>
);

/** Open for as long as it is rendered: `{editing && <Dialog …/>}`. */
export function Dialog({ title, description, size = 'sm', bare, persistent, footer, onClose, children }: DialogProps) {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        {/* Not Radix's overlay, whose scroll lock adds a style element that the CSP forbids. */}
        <div data-modal className="fixed inset-0 z-40 flex items-start justify-center bg-black/45 p-3 sm:pt-[10vh]">
          <Radix.Content
            {...(!description && { 'aria-describedby': undefined })}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              returnFocus();
            }}
            onInteractOutside={(event) => {
              if (persistent || (event.target as Element).closest('[data-toasts]')) event.preventDefault();
            }}
            className={cx(
              'flex flex-col overflow-y-auto shadow-float outline-none *:shrink-0',
              shapes[size],
              !bare && 'gap-4 p-5',
            )}
          >
            <div className={bare ? 'sr-only' : 'pr-8 wrap-anywhere'}>
              <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
              {description && <Radix.Description className="mt-1 text-muted">{description}</Radix.Description>}
            </div>
            {children}
            {footer && <Actions>{footer}</Actions>}
            {!bare && (
              <IconButton
                icon={X}
                label="Close"
                onClick={onClose}
                className="absolute top-4 right-3.5 touch:top-2.5 touch:right-2"
              />
            )}
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'footer' | 'bare'>, Pick<FormProps, 'onSubmit'> {
  submitLabel: string;
  danger?: boolean;
  disabled?: boolean;
}

/** Closes when `onSubmit` succeeds, and shows the error when it throws. */
export function FormDialog({ submitLabel, danger, disabled, onSubmit, children, ...dialog }: FormDialogProps) {
  return (
    <Dialog {...dialog}>
      <Form
        onSubmit={async (values) => {
          await onSubmit(values);
          dialog.onClose();
        }}
        footer={(busy) => (
          <Actions>
            <Button onClick={dialog.onClose}>Cancel</Button>
            <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={busy} disabled={disabled}>
              {submitLabel}
            </Button>
          </Actions>
        )}
      >
        {children}
      </Form>
    </Dialog>
  );
}
