import { Button, Field, Input } from '../ui/index.js';

/** A `Form`'s footer of one wide button. */
export const submitWith = (label: string) => (busy: boolean) => (
  <Button type="submit" variant="primary" size="lg" busy={busy}>
    {label}
  </Button>
);

export const NameField = () => (
  <Field label="Your name">
    <Input name="name" required maxLength={200} autoComplete="name" autoFocus />
  </Field>
);

export const EmailField = ({ fixed, autoFocus }: { fixed?: string; autoFocus?: boolean }) => (
  <Field label="Email">
    <Input
      name="email"
      type="email"
      required
      autoComplete="username"
      defaultValue={fixed}
      readOnly={Boolean(fixed)}
      autoFocus={autoFocus}
    />
  </Field>
);

export const NewPasswordField = ({ label = 'Password', autoFocus }: { label?: string; autoFocus?: boolean }) => (
  <Field label={label} hint="At least 8 characters.">
    <Input
      name="password"
      type="password"
      required
      minLength={8}
      maxLength={1024}
      autoComplete="new-password"
      autoFocus={autoFocus}
    />
  </Field>
);

export const CurrentPasswordField = () => (
  <Field label="Your password">
    <Input name="password" type="password" required autoComplete="current-password" autoFocus />
  </Field>
);

export const CodeField = ({
  autoFocus,
  hint = 'From your authenticator app. A recovery code works too.',
}: {
  autoFocus?: boolean;
  hint?: string;
}) => (
  <Field label="Code" hint={hint}>
    <Input
      name="code"
      required
      maxLength={100}
      autoComplete="one-time-code"
      autoCapitalize="none"
      spellCheck={false}
      autoFocus={autoFocus}
    />
  </Field>
);
