import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu, Popover as RadixPopover } from 'radix-ui';
import { type ReactElement, type ReactNode, useRef } from 'react';
import { IconButton } from './button.js';
import { cx } from './cx.js';

const panel =
  'z-50 max-w-[calc(100vw-1rem)] animate-appear overflow-y-auto rounded-lg border bg-raised shadow-float outline-none';

interface MenuProps {
  /** The name of the "…" button that opens it, unless there is a `trigger`. */
  label?: string;
  trigger?: ReactElement;
  align?: 'start' | 'end';
  open?: boolean;
  onOpenChange?(open: boolean): void;
  children: ReactNode;
}

export function Menu({ label = 'More actions', trigger, align = 'end', children, ...state }: MenuProps) {
  const button = useRef<HTMLButtonElement>(null);
  return (
    // A modal menu would add a style element that the CSP forbids.
    <DropdownMenu.Root modal={false} {...state}>
      <DropdownMenu.Trigger ref={button} asChild>
        {trigger ?? <IconButton icon={Ellipsis} label={label} />}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            // An item has opened a dialog, which keeps the focus.
            if (document.activeElement?.closest('[data-modal]')?.contains(button.current) === false)
              event.preventDefault();
          }}
          className={cx(panel, 'max-h-(--radix-dropdown-menu-content-available-height) min-w-48 p-1')}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  /** Makes it one of several choices. */
  checked?: boolean;
  shortcut?: string;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, disabled, checked, shortcut, onSelect, children }: MenuItemProps) {
  return (
    <DropdownMenu.Item
      disabled={disabled}
      onSelect={() => onSelect()}
      {...(checked !== undefined && { role: 'menuitemradio', 'aria-checked': checked })}
      className={cx(
        'flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none select-none data-disabled:opacity-50 data-highlighted:bg-ink/6 touch:h-11',
        danger && 'text-danger',
      )}
    >
      {Icon && <Icon className={cx(!danger && 'text-muted')} />}
      <span className="flex-1 truncate">{children}</span>
      {shortcut && (
        <span aria-hidden className="pl-4 text-xs text-muted pointer-coarse:hidden">
          {shortcut}
        </span>
      )}
      {checked && <Check className="text-accent" />}
    </DropdownMenu.Item>
  );
}

export const MenuSeparator = () => <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;

export const MenuLabel = ({ children }: { children: ReactNode }) => (
  <DropdownMenu.Label className="truncate px-2 py-1.5 text-xs text-muted">{children}</DropdownMenu.Label>
);

/** A floating panel of any content. */
export function Popover({
  label,
  trigger,
  align = 'end',
  children,
  ...state
}: MenuProps & { label: string; trigger: ReactElement }) {
  return (
    <RadixPopover.Root {...state}>
      <RadixPopover.Trigger asChild>{trigger}</RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          aria-label={label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={cx(panel, 'max-h-(--radix-popover-content-available-height) w-96')}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}
