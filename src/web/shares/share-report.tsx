import { Eye, Pencil } from 'lucide-react';
import { Link, useParams } from 'react-router';
import type { ShareReport, ShareVisit } from '../../contract/shares.js';
import { filePath, folderPath, mutate, useApi, useCan } from '../app/index.js';
import {
  Button,
  type Column,
  EmptyState,
  Facts,
  FormDialog,
  Loaded,
  openDialog,
  Page,
  PageHeader,
  Section,
  Table,
  Time,
} from '../ui/index.js';
import { readShareFields, ShareFields } from './share-fields.js';
import { ShareLink } from './share-link.js';
import { downloadsOf, revoke, StatusBadges, titleOf } from './share-table.js';

function describe({ kind, file, revision }: ShareVisit): string {
  if (kind === 'view') return 'Opened the page';
  if (kind === 'wrong_password') return 'Tried a wrong password';
  return file === null ? 'Downloaded all' : `Downloaded ${file}, revision ${revision}`;
}

const columns: Column<ShareVisit & { index: number }>[] = [
  { header: 'What', cell: (visit) => <span className="wrap-anywhere">{describe(visit)}</span> },
  { header: 'Country', wideOnly: true, cell: ({ country }) => country ?? <span className="text-muted">Unknown</span> },
  { header: 'When', align: 'right', cell: ({ at }) => <Time value={at} /> },
];

const edit = (share: ShareReport) =>
  openDialog((close) => (
    <FormDialog
      size="md"
      title="Change the share"
      description="Its link stays the same."
      submitLabel="Save"
      onClose={close}
      onSubmit={({ changes }) =>
        mutate('PATCH /api/shares/{share_id}', {
          params: { share_id: share.id },
          body: changes((fields) => readShareFields(fields, share)),
        })
      }
    >
      <ShareFields assetId={share.assetId} share={share} />
    </FormDialog>
  ));

function Report({ share }: { share: ShareReport }) {
  const { status, assetId, bucketId, path, revision, expiresAt, createdAt, visits } = share;
  const actions = useCan()('assets:write') && status !== 'revoked' && (
    <>
      {(status !== 'gone' || assetId) && (
        <Button icon={Pencil} onClick={() => edit(share)}>
          Change
        </Button>
      )}
      <Button onClick={() => revoke(share)}>Revoke</Button>
    </>
  );
  const facts = {
    Status: <StatusBadges share={share} />,
    [assetId ? 'File' : 'Folder']: (
      <Link to={assetId ? filePath(assetId) : folderPath(bucketId, path)} className="underline">
        {path}
      </Link>
    ),
    Revision: assetId && (revision ?? 'Always the current one'),
    Downloads: downloadsOf(share),
    Expires: expiresAt ? <Time exact value={expiresAt} /> : 'Never',
    Created: <Time exact value={createdAt} />,
  };
  return (
    <>
      <PageHeader title={titleOf(share)} actions={actions} />
      {status === 'open' && <ShareLink share={share} />}
      <Facts facts={facts} />
      <Section title="Visits">
        <Table
          label="Visits"
          rows={visits.map((visit, index) => ({ ...visit, index }))}
          rowKey={({ index }) => index}
          columns={columns}
          empty={<EmptyState icon={Eye} title="Nobody has opened it yet" />}
        />
      </Section>
    </>
  );
}

export function ShareReportPage() {
  const { shareId = '' } = useParams();
  const query = useApi('GET /api/shares/{share_id}', { params: { share_id: shareId } });
  return (
    <Page narrow>
      <Loaded query={query}>{(share) => <Report share={share} />}</Loaded>
    </Page>
  );
}
