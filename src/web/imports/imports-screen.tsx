import { CloudDownload, Plus } from 'lucide-react';
import { useState } from 'react';
import { Link, Route, Routes } from 'react-router';
import { describeSource, isImportOpen } from '../../contract/import-terms.js';
import type { Import } from '../../contract/imports.js';
import { useApi, useCan } from '../app/index.js';
import { Button, EmptyState, formatBytes, formatNumber, Loaded, Page, PageHeader, Table, Time } from '../ui/index.js';
import { NewImportDialog } from './import-dialogs.js';
import { ImportPage } from './import-page.js';
import { ImportBadges } from './import-status.js';

const sourceCell = ({ id, source }: Import) => (
  <Link to={`/imports/${id}`} className="font-medium wrap-anywhere hover:underline">
    {describeSource(source)}
  </Link>
);

function Overview() {
  const [isCreating, setCreating] = useState(false);
  const imports = useApi(
    'GET /api/imports',
    {},
    { refetchInterval: ({ state }) => (state.data?.items.some(isImportOpen) ? 2000 : false) },
  );
  return (
    <Page>
      <PageHeader
        title="Import files"
        description="Have the server fetch your files from S3, Cloudinary or a list of URLs, as often as you need until you switch."
        actions={
          useCan()('assets:write') && (
            <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
              New import
            </Button>
          )
        }
      />
      <Loaded query={imports}>
        {({ items }) => (
          <Table
            label="Imports"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <EmptyState icon={CloudDownload} title="No imports yet">
                S3 covers Amazon, MinIO, R2 and Supabase. Start with a dry run to see what would come.
              </EmptyState>
            }
            columns={[
              { header: 'Source', cell: sourceCell },
              { header: 'Status', cell: (run) => <ImportBadges run={run} /> },
              { header: 'Files', align: 'right', cell: ({ counts }) => formatNumber(counts.total) },
              { header: 'Size', align: 'right', wideOnly: true, cell: ({ bytes }) => formatBytes(bytes.total) },
              {
                header: 'Started',
                align: 'right',
                wideOnly: true,
                cell: ({ createdAt }) => <Time value={createdAt} />,
              },
            ]}
          />
        )}
      </Loaded>
      {isCreating && <NewImportDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}

export default function ImportsScreen() {
  return (
    <Routes>
      <Route index element={<Overview />} />
      <Route path=":importId" element={<ImportPage />} />
    </Routes>
  );
}
