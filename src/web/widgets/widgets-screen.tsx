import { Plus, SquareCode, Trash2 } from 'lucide-react';
import { Link, Route, Routes } from 'react-router';
import type { Widget } from '../../contract/widgets.js';
import { mutate, useApi, useCan } from '../app/index.js';
import { ReceivedFile } from '../intake/received-file.js';
import {
  Badge,
  buttonClass,
  CopyButton,
  confirm,
  EmptyState,
  IconButton,
  Loaded,
  Page,
  PageHeader,
  Section,
  Table,
  Time,
} from '../ui/index.js';
import { ReopenButton } from './reopen-button.js';
import { WidgetEditorPage } from './widget-editor.js';
import { snippetOf } from './widget-preview.js';

const remove = ({ id, name }: Widget) =>
  confirm({
    title: `Delete ${name}?`,
    description:
      'It stops working on every page that embeds it, and its uploads that await review or have failed are deleted.',
    confirmLabel: 'Delete',
    danger: true,
    onConfirm: () => mutate('DELETE /api/widgets/{widget_id}', { params: { widget_id: id } }),
  });

const nameCell = ({ id, name }: Widget) => (
  <Link to={`/widgets/${id}`} className="font-medium wrap-anywhere hover:underline">
    {name}
  </Link>
);

function stateCell({ active, approvalMode }: Widget) {
  if (!active) return <Badge>Off</Badge>;
  return approvalMode === 'auto' ? (
    <Badge tone="warning">Publishes at once</Badge>
  ) : (
    <Badge tone="success">Reviewed</Badge>
  );
}

function Uploads() {
  const uploads = useApi('GET /api/widget-submissions').data ?? [];
  if (uploads.length === 0) return null;
  return (
    <Section title="Recent uploads">
      <Table
        label="Recent uploads"
        rows={uploads}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'File',
            cell: (row) => (
              <ReceivedFile
                id={row.id}
                name={row.filename}
                status={row.status}
                publication={row.publication}
                assetId={row.resultAssetId}
              />
            ),
          },
          {
            header: 'Widget',
            wideOnly: true,
            cell: ({ widgetName }) => <span className="wrap-anywhere">{widgetName}</span>,
          },
          { header: 'Site', wideOnly: true, cell: ({ origin }) => origin },
          { header: 'Sent', cell: ({ createdAt }) => <Time value={createdAt} /> },
          { header: 'Actions', actions: true, cell: ({ id, canReopen }) => canReopen && <ReopenButton id={id} /> },
        ]}
      />
    </Section>
  );
}

function Overview() {
  const widgets = useApi('GET /api/widgets');
  const canWrite = useCan()('assets:write');
  const create = canWrite && (
    <Link to="/widgets/new" className={buttonClass({ variant: 'primary' })}>
      <Plus />
      New widget
    </Link>
  );
  const actionsCell = (widget: Widget) => (
    <>
      <CopyButton value={snippetOf(widget)} label={`Copy the snippet of ${widget.name}`} />
      {canWrite && <IconButton icon={Trash2} label={`Delete ${widget.name}`} onClick={() => remove(widget)} />}
    </>
  );
  return (
    <Page>
      <PageHeader
        title="Widgets"
        description="An upload box for your own website, in one script tag."
        actions={create}
      />
      <Loaded query={widgets}>
        {(rows) => (
          <Table
            label="Widgets"
            rows={rows}
            rowKey={({ id }) => id}
            empty={
              <EmptyState icon={SquareCode} title="No widgets yet">
                Choose which sites may use one and where its files go, then paste the snippet into a page.
              </EmptyState>
            }
            columns={[
              { header: 'Widget', cell: nameCell },
              { header: 'Uploads', cell: stateCell },
              {
                header: 'Sites',
                wideOnly: true,
                cell: ({ allowedOrigins }) => (
                  <span className="line-clamp-2 wrap-anywhere">{allowedOrigins.join(', ')}</span>
                ),
              },
              { header: 'Actions', actions: true, cell: actionsCell },
            ]}
          />
        )}
      </Loaded>
      <Uploads />
    </Page>
  );
}

export default function WidgetsScreen() {
  return (
    <Routes>
      <Route index element={<Overview />} />
      <Route path=":widgetId" element={<WidgetEditorPage />} />
    </Routes>
  );
}
