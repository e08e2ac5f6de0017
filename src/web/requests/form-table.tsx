import { Ban, CalendarPlus, ClipboardList, ExternalLink, Pencil, RefreshCw } from 'lucide-react';
import { useNavigate } from 'react-router';
import type { RequestForm } from '../../contract/request-forms.js';
import { mutate, useApi, useCan } from '../app/index.js';
import { hasPassed, StatusBadge } from '../intake/status-badge.js';
import { Button, CopyButton, confirm, EmptyState, Loaded, Menu, MenuItem, plural, Table, Time } from '../ui/index.js';
import { publicUrl, showLink } from './share-link.js';

function statusOf({ revokedAt, expiresAt }: RequestForm) {
  if (revokedAt) return 'revoked';
  return hasPassed(expiresAt) ? 'expired' : 'open';
}

function Actions({ form }: { form: RequestForm }) {
  const navigate = useNavigate();
  const canWrite = useCan()('assets:write');
  const params = { form_id: form.id };
  const rotate = () =>
    confirm({
      title: 'Make a new link?',
      description: 'The old link stops working, also for anyone who is using it now. Submissions stay.',
      confirmLabel: 'Make a new link',
      async onConfirm() {
        const { publicPath } = await mutate('POST /api/request-forms/{form_id}/rotate', { params });
        showLink(publicPath, 'The old one no longer works.');
      },
    });
  const revoke = () =>
    confirm({
      title: `Revoke ${form.name}?`,
      description: 'Its link stops working for good. Files that were already sent can still be reviewed.',
      confirmLabel: 'Revoke',
      danger: true,
      onConfirm: () => mutate('DELETE /api/request-forms/{form_id}', { params }),
    });
  const edit = () => navigate(`/requests/forms/${form.id}`);
  if (hasPassed(form.expiresAt)) {
    return (
      canWrite && (
        <Button size="sm" icon={CalendarPlus} aria-label={`Extend ${form.name}`} onClick={edit}>
          Extend
        </Button>
      )
    );
  }
  return (
    <>
      <CopyButton value={publicUrl(form.publicPath)} label={`Copy the link of ${form.name}`} />
      {canWrite && (
        <Menu label={`Actions for ${form.name}`}>
          <MenuItem icon={ExternalLink} onSelect={() => open(publicUrl(form.publicPath), '_blank', 'noopener')}>
            Open the form
          </MenuItem>
          <MenuItem icon={Pencil} onSelect={edit}>
            Edit
          </MenuItem>
          <MenuItem icon={RefreshCw} onSelect={rotate}>
            New link
          </MenuItem>
          <MenuItem icon={Ban} danger onSelect={revoke}>
            Revoke
          </MenuItem>
        </Menu>
      )}
    </>
  );
}

export function FormTable() {
  return (
    <Loaded query={useApi('GET /api/request-forms')}>
      {(forms) => (
        <Table
          label="Request forms"
          rows={forms}
          rowKey={({ id }) => id}
          empty={
            <EmptyState icon={ClipboardList} title="No forms yet">
              A form is one link that collects a set of files from any number of people.
            </EmptyState>
          }
          columns={[
            { header: 'Form', cell: ({ name }) => <span className="font-medium wrap-anywhere">{name}</span> },
            { header: 'Status', cell: (form) => <StatusBadge status={statusOf(form)} /> },
            { header: 'Asks for', wideOnly: true, cell: ({ files }) => plural(files.length, 'file') },
            { header: 'Expires', wideOnly: true, cell: (form) => !form.revokedAt && <Time value={form.expiresAt} /> },
            { header: 'Submissions', wideOnly: true, align: 'right', cell: ({ submissionCount }) => submissionCount },
            { header: 'Actions', actions: true, cell: (form) => !form.revokedAt && <Actions form={form} /> },
          ]}
        />
      )}
    </Loaded>
  );
}
