import { Button, confirm, formatRelative } from '../../ui/index.js';

export function RevokeKey({
  name,
  lastUsedAt,
  onRevoke,
}: {
  name: string;
  lastUsedAt: string | null;
  onRevoke(): unknown;
}) {
  const use = lastUsedAt ? `Last used: ${formatRelative(lastUsedAt)}.` : 'It has never been used.';
  const ask = () =>
    confirm({
      danger: true,
      title: `Revoke “${name}”?`,
      description: `Whatever uses this key is refused from now on. ${use}`,
      confirmLabel: 'Revoke key',
      onConfirm: onRevoke,
    });
  return (
    <Button size="sm" aria-label={`Revoke ${name}`} onClick={ask}>
      Revoke
    </Button>
  );
}
