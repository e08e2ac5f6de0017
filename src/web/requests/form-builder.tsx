import { Plus } from 'lucide-react';
import { useState } from 'react';
import { Link, Navigate, useNavigate, useParams } from 'react-router';
import type { RequestForm } from '../../contract/request-forms.js';
import { client, mutate, useApi } from '../app/index.js';
import { fromLocalInput, toLocalInput, zoneHint } from '../intake/local-time.js';
import { hasPassed } from '../intake/status-badge.js';
import {
  Button,
  buttonClass,
  Field,
  Form,
  type FormValues,
  Input,
  Loaded,
  Notice,
  Page,
  PageHeader,
  Section,
  Textarea,
} from '../ui/index.js';
import { type Draft, draftOf, FieldEditor, requestedFileOf } from './field-editor.js';
import { showLink } from './share-link.js';

const maxFiles = 25;
const twoWeeks = 14 * 86_400_000;

const contentOf = (form?: RequestForm) =>
  JSON.stringify([form?.name, form?.instructions, form?.expiresAt, form?.files]);

function FormBuilder({ form }: { form?: RequestForm }) {
  const navigate = useNavigate();
  const [drafts, setDrafts] = useState(() => form?.files.map(draftOf) ?? [draftOf()]);
  const isLocked = form?.filesLocked ?? false;
  const hasExpired = form !== undefined && hasPassed(form.expiresAt);
  const without = (draft: Draft) => drafts.filter((other) => other !== draft);

  const [known, setKnown] = useState(contentOf(form));

  async function requireUnchanged({ id }: RequestForm) {
    const stored = contentOf((await client.request('GET /api/request-forms')).find((other) => other.id === id));
    setKnown(stored);
    if (stored !== known)
      throw new Error('Someone has just changed this form. Reload to see how, or save again to replace it');
  }

  async function save({ text }: FormValues) {
    const body = {
      name: text('name'),
      instructions: text('instructions'),
      expiresAt: fromLocalInput(text('expiresAt')),
      files: form?.filesLocked ? form.files : drafts.map(requestedFileOf),
    };
    if (form) await requireUnchanged(form);
    if (form) await mutate('PUT /api/request-forms/{form_id}', { params: { form_id: form.id }, body });
    const created = !form && (await mutate('POST /api/request-forms', { body }));
    await navigate('/requests');
    if (created) showLink(created.publicPath, 'You can copy it again from the list.');
  }

  const footer = (busy: boolean) => (
    <div className="flex justify-end gap-2">
      <Link to="/requests" className={buttonClass()}>
        Cancel
      </Link>
      <Button type="submit" variant="primary" busy={busy}>
        {form ? 'Save' : 'Create form'}
      </Button>
    </div>
  );
  return (
    <Page narrow>
      <PageHeader title={form ? 'Edit form' : 'New form'} description="Every file that it collects waits for review." />
      {hasExpired && <Notice>This form has expired. Saving opens it again, under the same link.</Notice>}
      <Form onSubmit={save} footer={footer}>
        <div className="grid gap-4 sm:grid-cols-[2fr_1fr]">
          <Field label="Name">
            <Input name="name" required maxLength={200} defaultValue={form?.name} />
          </Field>
          <Field label="Open until" hint={zoneHint}>
            <Input
              name="expiresAt"
              type="datetime-local"
              required
              min={toLocalInput(Date.now())}
              defaultValue={toLocalInput(form && !hasExpired ? Date.parse(form.expiresAt) : Date.now() + twoWeeks)}
            />
          </Field>
        </div>
        <Field label="Instructions (optional)">
          <Textarea name="instructions" maxLength={5000} defaultValue={form?.instructions ?? ''} />
        </Field>
        <Section title="Files to ask for">
          {isLocked && (
            <Notice>Someone is answering this form or has sent files, so what it asks for cannot change.</Notice>
          )}
          {drafts.map((draft, index) => (
            <FieldEditor
              key={draft.key}
              {...{ draft, index }}
              count={drafts.length}
              disabled={isLocked}
              onChange={(change) => setDrafts(drafts.with(index, { ...draft, ...change }))}
              onMove={(to) => setDrafts(without(draft).toSpliced(to, 0, draft))}
              onRemove={() => setDrafts(without(draft))}
            />
          ))}
          <Button
            icon={Plus}
            className="self-start"
            disabled={isLocked || drafts.length >= maxFiles}
            onClick={() => setDrafts([...drafts, { ...draftOf(), bucketId: drafts.at(-1)?.bucketId ?? '' }])}
          >
            Ask for another file
          </Button>
        </Section>
      </Form>
    </Page>
  );
}

export function FormBuilderPage() {
  const { formId } = useParams();
  const forms = useApi('GET /api/request-forms');
  if (formId === 'new') return <FormBuilder />;
  return (
    <Loaded query={forms}>
      {(all) => {
        const form = all.find(({ id }) => id === formId);
        return form ? <FormBuilder key={form.id} form={form} /> : <Navigate to="/requests" replace />;
      }}
    </Loaded>
  );
}
