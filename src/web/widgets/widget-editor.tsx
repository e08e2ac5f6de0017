import { useState } from 'react';
import { Link, Navigate, useNavigate, useParams } from 'react-router';
import type { Widget } from '../../contract/widgets.js';
import { client, mutate, refresh, useApi, useCan } from '../app/index.js';
import {
  Button,
  buttonClass,
  CodeBlock,
  changesBetween,
  Form,
  Loaded,
  Page,
  PageHeader,
  Section,
  toast,
} from '../ui/index.js';
import { draftOf, inputOf } from './draft.js';
import { WidgetFields } from './widget-fields.js';
import { snippetOf, WidgetPreview } from './widget-preview.js';

function WidgetEditor({ widget }: { widget?: Widget }) {
  const navigate = useNavigate();
  const canWrite = useCan()('assets:write');
  const [draft, setDraft] = useState(() => draftOf(widget));
  const [unedited, setUnedited] = useState(draft);
  const body = inputOf(draft);

  async function save() {
    if (draft.mode === 'replace' && !draft.assetId) throw new Error('Choose the file that uploads replace');
    if (widget) {
      // The route replaces every setting, so those that were not changed here are sent as they are stored now.
      const stored = (await client.request('GET /api/widgets')).find(({ id }) => id === widget.id) ?? widget;
      const merged = { ...draftOf(stored), ...changesBetween(unedited, draft) };
      await mutate('PATCH /api/widgets/{widget_id}', { params: { widget_id: widget.id }, body: inputOf(merged) });
      setUnedited(merged);
      setDraft((typed) => ({ ...merged, ...changesBetween(draft, typed) }));
      return toast('Saved');
    }
    const { id } = await client.widgets.create(body);
    // Its page looks for it in the list.
    await refresh();
    await navigate(`/widgets/${id}`, { replace: true });
  }

  const footer = (busy: boolean) => (
    <div className="flex justify-end gap-2">
      <Link to="/widgets" className={buttonClass()}>
        Back
      </Link>
      <Button type="submit" variant="primary" busy={busy} disabled={!canWrite}>
        {widget ? 'Save' : 'Create widget'}
      </Button>
    </div>
  );
  return (
    <Page>
      <PageHeader title={widget?.name ?? 'New widget'} />
      <div className="grid items-start gap-8 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <Form onSubmit={save} footer={footer} className="min-w-0">
          <fieldset disabled={!canWrite} className="flex min-w-0 flex-col gap-4">
            <WidgetFields draft={draft} onChange={(change) => setDraft({ ...draft, ...change })} />
          </fieldset>
        </Form>
        <div className="flex min-w-0 flex-col gap-6">
          <Section title="Preview">
            <WidgetPreview look={body} />
          </Section>
          <Section
            title="Snippet"
            description={
              widget ? 'Paste it where the widget should appear.' : 'It appears here once the widget is created.'
            }
          >
            {widget && <CodeBlock label="snippet" code={snippetOf(widget)} />}
          </Section>
        </div>
      </div>
    </Page>
  );
}

export function WidgetEditorPage() {
  const { widgetId } = useParams();
  const widgets = useApi('GET /api/widgets');
  if (widgetId === 'new') return <WidgetEditor />;
  return (
    <Loaded query={widgets}>
      {(all) => {
        const widget = all.find(({ id }) => id === widgetId);
        return widget ? <WidgetEditor key={widget.id} widget={widget} /> : <Navigate to="/widgets" replace />;
      }}
    </Loaded>
  );
}
