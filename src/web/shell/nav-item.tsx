import type { LucideIcon } from 'lucide-react';
import { NavLink } from 'react-router';

export function NavItem({
  to,
  icon: Icon,
  label,
  end,
}: {
  to: string;
  icon: LucideIcon;
  label: string;
  end?: boolean;
}) {
  return (
    <NavLink
      to={to}
      end={end}
      className="group flex h-7.5 shrink-0 items-center gap-2.5 rounded-md px-2 font-medium text-muted -outline-offset-2 hover:bg-ink/4 hover:text-ink aria-[current]:bg-ink/7 aria-[current]:text-ink touch:h-11"
    >
      <Icon className="group-aria-[current]:text-accent" />
      <span className="truncate">{label}</span>
    </NavLink>
  );
}

export const NavHeading = ({ children }: { children: string }) => (
  <p className="px-2 pb-1 text-xs font-medium text-muted">{children}</p>
);

/** Where a screen's entry leads: its route without the variable part. */
export const entryPath = (route: string): string => route.replace(/\/[:*].*$/, '');
