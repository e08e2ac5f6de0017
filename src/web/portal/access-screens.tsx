import { CalendarX, Link2Off, LockKeyhole, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PortalBranding } from '../../contract/portals.js';
import { Button, Field, Form, Input } from '../ui/index.js';
import { backgroundStyle } from './frame.js';

interface AccessScreenProps {
  icon: LucideIcon;
  title: string;
  advice: string;
  children?: ReactNode;
}

export function AccessScreen({ icon: Icon, title, advice, children }: AccessScreenProps) {
  return (
    <div className="mx-auto flex w-full max-w-md flex-col gap-4 rounded-xl border bg-surface p-6 shadow-xs sm:mt-[8vh] sm:p-8">
      <Icon className="size-7 text-muted" />
      <div>
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        <p className="mt-1.5 text-muted wrap-anywhere">{advice}</p>
      </div>
      {children}
    </div>
  );
}

export const Unknown = () => (
  <AccessScreen
    icon={Link2Off}
    title="This link does not work"
    advice="Check that it was copied whole. The files may also have been made private."
  />
);

export const Expired = ({ branding }: { branding: PortalBranding }) => (
  <AccessScreen
    icon={CalendarX}
    title="This link has expired"
    advice={`If you still need these files, ask ${branding.name} to open it again.`}
  />
);

interface LockedProps {
  branding: PortalBranding;
  /** Tries a password, and throws if it is wrong. */
  onUnlock(password: string): Promise<void>;
}

export function Locked({ branding, onUnlock }: LockedProps) {
  const footer = (busy: boolean) => (
    <Button type="submit" variant="primary" size="lg" busy={busy} style={backgroundStyle(branding.accentColor)}>
      Open
    </Button>
  );
  return (
    <AccessScreen
      icon={LockKeyhole}
      title="These files need a password"
      advice={`Enter the one that ${branding.name} gave you.`}
    >
      <Form onSubmit={({ text }) => onUnlock(text('password'))} footer={footer}>
        <Field label="Password">
          <Input name="password" type="password" required autoFocus autoComplete="off" className="h-10" />
        </Field>
      </Form>
    </AccessScreen>
  );
}
