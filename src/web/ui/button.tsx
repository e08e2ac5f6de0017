import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { cx } from './cx.js';

const variants = {
  primary: 'bg-accent text-on-accent shadow-xs hover:brightness-110',
  secondary: 'border border-line-strong bg-raised text-ink shadow-xs hover:bg-subtle',
  ghost: 'text-muted hover:bg-ink/6 hover:text-ink aria-expanded:bg-ink/6 aria-pressed:bg-ink/8 aria-pressed:text-ink',
  danger: 'bg-danger text-on-accent shadow-xs hover:brightness-110',
};
const sizes = { sm: 'h-7 gap-1.5 px-2.5 text-xs', md: 'h-8 gap-1.5 px-3', lg: 'h-10 gap-2 px-4' };
const squares = { sm: 'size-7', md: 'size-8', lg: 'size-10' };
const base =
  'inline-flex shrink-0 items-center justify-center rounded-md font-medium whitespace-nowrap select-none disabled:opacity-50 aria-disabled:opacity-50 touch:min-h-11 touch:min-w-11';

interface Look {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
}

/** Makes a link look like a button. */
export const buttonClass = ({ variant = 'secondary', size = 'md' }: Look = {}): string =>
  cx(base, variants[variant], sizes[size]);

type ButtonProps = ComponentProps<'button'> & Look & { icon?: LucideIcon; busy?: boolean };

export function Button({
  variant,
  size,
  icon: Icon,
  busy,
  disabled,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      disabled={disabled}
      // Unlike a disabled button, a busy one keeps the focus.
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={cx(buttonClass({ variant, size }), className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

type IconButtonProps = ComponentProps<'button'> & Look & { icon: LucideIcon; label: string };

export function IconButton({
  icon: Icon,
  label,
  variant = 'ghost',
  size = 'md',
  className,
  children,
  ...rest
}: IconButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={cx(base, variants[variant], squares[size], className)}
      {...rest}
    >
      <Icon />
      {children}
    </button>
  );
}
