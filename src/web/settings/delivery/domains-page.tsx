import { Globe, Plus, Trash2 } from 'lucide-react';
import type { Domain } from '../../../contract/domains.js';
import { mutate, pageContext, useAction, useApi } from '../../app/index.js';
import {
  Badge,
  Button,
  Card,
  CopyField,
  confirm,
  EmptyState,
  Field,
  FormDialog,
  IconButton,
  Input,
  inPlainWords,
  Loaded,
  Notice,
  openDialog,
  Section,
} from '../../ui/index.js';

const states = {
  waiting_for_ownership: { label: 'Waiting for DNS', tone: 'neutral' },
  manual_setup_required: { label: 'Not reaching this server', tone: 'warning' },
  active: { label: 'Active', tone: 'success' },
} as const;

const add = () =>
  openDialog((close) => (
    <FormDialog
      title="Add a domain"
      description="You then get two DNS records to publish."
      submitLabel="Add domain"
      onSubmit={({ text }) => mutate('POST /api/platform/domains', { body: { hostname: text('hostname').trim() } })}
      onClose={close}
    >
      <Field label="Host name">
        <Input name="hostname" required maxLength={253} autoCapitalize="none" placeholder="files.example.com" />
      </Field>
    </FormDialog>
  ));

const DnsRecord = ({ type, name, value }: { type: string; name: string; value: string }) => (
  <div className="grid gap-3 sm:grid-cols-2">
    <Field label={`${type} name`}>
      <CopyField label={`${type} name`} value={name} />
    </Field>
    <Field label={`${type} value`}>
      <CopyField label={`${type} value`} value={value} />
    </Field>
  </div>
);

function DomainCard({
  domain: { id, hostname, edgeStatus, edgeError, verification, cnameTarget },
}: {
  domain: Domain;
}) {
  const params = { domain_id: id };
  const check = useAction(() => mutate('POST /api/platform/domains/{domain_id}/verify', { params }));
  const remove = () =>
    confirm({
      danger: true,
      title: `Remove ${hostname}?`,
      description: `Every link under this name stops working. The same files stay at ${pageContext.deliveryUrl}.`,
      confirmLabel: 'Remove domain',
      onConfirm: () => mutate('DELETE /api/platform/domains/{domain_id}', { params }),
    });
  return (
    <Card className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="font-medium wrap-anywhere">{hostname}</h3>
        <Badge tone={states[edgeStatus].tone}>{states[edgeStatus].label}</Badge>
        <IconButton icon={Trash2} label={`Remove ${hostname}`} className="ml-auto" onClick={remove} />
      </div>
      {edgeStatus === 'active' ? (
        <p className="text-muted">Put this host name in any of the workspace’s file links.</p>
      ) : (
        <>
          {edgeError && (
            <Notice tone="warning" title={inPlainWords(edgeError)}>
              The name is yours. Check its CNAME, and that the proxy in front of this server has a certificate for it.
            </Notice>
          )}
          <p className="text-muted">Publish these records with your DNS provider. They can take an hour to show.</p>
          <DnsRecord {...verification} />
          <DnsRecord type="CNAME" name={hostname} value={cnameTarget} />
          <Button className="self-start" busy={check.busy} onClick={() => check.run()}>
            Check now
          </Button>
        </>
      )}
    </Card>
  );
}

export default function DomainsPage() {
  const create = (
    <Button variant="primary" icon={Plus} onClick={add}>
      Add a domain
    </Button>
  );
  return (
    <Section title="Your domains" actions={create}>
      <Loaded query={useApi('GET /api/platform/domains')}>
        {({ items }) =>
          items.length === 0 ? (
            <Card>
              <EmptyState icon={Globe} title="No domains yet">
                Files are served from {pageContext.deliveryUrl}. Add a name such as files.example.com to use that too.
              </EmptyState>
            </Card>
          ) : (
            items.map((domain) => <DomainCard key={domain.id} domain={domain} />)
          )
        }
      </Loaded>
    </Section>
  );
}
