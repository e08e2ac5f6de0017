import { mutate, useCan, useServerInfo, useWorkspace } from '../../app/index.js';
import { Card, confirm, Loaded, Notice, Section, Switch } from '../../ui/index.js';

export default function EncryptionPage() {
  const { id, encryptionEnabled } = useWorkspace();
  const isAdmin = useCan()('workspace:admin');
  const change = (enabled: boolean) =>
    confirm({
      title: enabled ? 'Encrypt new files?' : 'Stop encrypting new files?',
      description: enabled
        ? 'Encrypted files cannot be converted, and their text cannot be searched. If the operator loses the server’s key, nobody can read them.'
        : 'New files and revisions are stored as they arrive. Those already encrypted stay so.',
      confirmLabel: enabled ? 'Turn on' : 'Turn off',
      onConfirm: () =>
        mutate('POST /api/orgs/{workspace_id}/encryption', { params: { workspace_id: id }, query: { enabled } }),
    });
  return (
    <Loaded query={useServerInfo()}>
      {({ encryption, scanning }) => (
        <>
          <Section title="Encryption at rest" description={!isAdmin && 'Only the owner and admins can change this.'}>
            <Card>
              <Switch
                label="Encrypt new files"
                hint="With AES-256-GCM. Links work as before, and revisions that are already stored stay as they are."
                checked={encryptionEnabled}
                disabled={!isAdmin || !(encryption || encryptionEnabled)}
                onChange={change}
              />
            </Card>
            {!encryption && (
              <Notice title="This server has no encryption key">
                The operator sets one with HOLDFAST_ENCRYPTION_KEY.
              </Notice>
            )}
          </Section>
          <Section title="Malware scanning">
            {scanning ? (
              <Notice tone="success" title="Scanning is on">
                Every new revision is scanned before its link serves it.
              </Notice>
            ) : (
              <Notice tone="warning" title="Scanning is off">
                Files are served without being checked for malware. The operator turns it on by installing ClamAV and
                setting HOLDFAST_CLAMD.
              </Notice>
            )}
          </Section>
        </>
      )}
    </Loaded>
  );
}
