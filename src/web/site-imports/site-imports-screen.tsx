import { Globe } from 'lucide-react';
import { Link, Route, Routes, useNavigate } from 'react-router';
import { maxScanPages } from '../../contract/site-import-terms.js';
import type { SiteScan } from '../../contract/site-imports.js';
import { addedRows, client, mutate, useApi, useCan, useStart } from '../app/index.js';
import {
  Button,
  Card,
  EmptyState,
  Field,
  Form,
  formatNumber,
  Input,
  Loaded,
  Page,
  PageHeader,
  plural,
  Table,
  Time,
} from '../ui/index.js';
import { ScanPage } from './scan-page.js';
import { isBusy, readable, ScanStatus } from './scan-status.js';

/** An allowance larger than this is not worth a mention. */
const maxShownAllowance = 1e6;

/** An address may be typed without its scheme. */
const hostOf = (address: string) => new URL(`https://${address.trim().replace(/^https?:\/\//i, '')}`).hostname;

function NewScan() {
  const navigate = useNavigate();
  const start = useStart();
  const pages = useApi('GET /api/workspaces/current/usage').data?.scanPages;
  const left = pages && Math.max(0, pages.limit - pages.used - pages.reserved);
  const allowance = left !== undefined && left <= maxShownAllowance && `${plural(left, 'page')} left this month`;
  return (
    <Card>
      <Form
        onSubmit={async ({ text }) => {
          const scan = await start({
            body: { url: text('url'), maxPages: Number(text('maxPages')) },
            send: (body) => mutate('POST /api/migration-scans', { body }),
            read: () => client.request('GET /api/migration-scans'),
            findStarted: (now, before) => addedRows(now, before).find(({ url }) => hostOf(url) === hostOf(text('url'))),
          });
          await navigate(`/site-imports/${scan.id}`);
        }}
        footer={(busy) => (
          <Button type="submit" variant="primary" busy={busy} className="self-start">
            Scan the site
          </Button>
        )}
      >
        <div className="flex flex-wrap gap-4">
          <Field
            label="Website address"
            hint="A scan only looks. You choose what to import."
            className="flex-1 basis-64"
          >
            <Input name="url" required inputMode="url" autoCapitalize="none" placeholder="example.com" />
          </Field>
          <Field label="Pages to read" hint={allowance || `Up to ${maxScanPages}`} className="w-44">
            <Input name="maxPages" type="number" required min={1} max={maxScanPages} defaultValue={50} />
          </Field>
        </div>
      </Form>
    </Card>
  );
}

const siteCell = ({ id, url }: SiteScan) => (
  <Link to={`/site-imports/${id}`} className="font-medium wrap-anywhere hover:underline">
    {readable(url)}
  </Link>
);

function Overview() {
  const scans = useApi(
    'GET /api/migration-scans',
    {},
    { refetchInterval: ({ state }) => (state.data?.some(isBusy) ? 2000 : false) },
  );
  return (
    <Page>
      <PageHeader
        title="Import a site"
        description="Find a website's pictures, video and documents, copy them here, and redirect the old addresses."
      />
      {useCan()('assets:write') && <NewScan />}
      <Loaded query={scans}>
        {(rows) => (
          <Table
            label="Scans"
            rows={rows}
            rowKey={({ id }) => id}
            empty={
              <EmptyState icon={Globe} title="No scans yet">
                A scan lists the files that a public website uses, and which of them are broken.
              </EmptyState>
            }
            columns={[
              { header: 'Site', cell: siteCell },
              { header: 'Status', cell: ({ status }) => <ScanStatus status={status} /> },
              { header: 'Pages', align: 'right', wideOnly: true, cell: (row) => formatNumber(row.pagesScanned) },
              { header: 'Files', align: 'right', cell: (row) => formatNumber(row.mediaFound) },
              { header: 'Started', align: 'right', wideOnly: true, cell: (row) => <Time value={row.createdAt} /> },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}

export default function SiteImportsScreen() {
  return (
    <Routes>
      <Route index element={<Overview />} />
      <Route path=":scanId" element={<ScanPage />} />
    </Routes>
  );
}
