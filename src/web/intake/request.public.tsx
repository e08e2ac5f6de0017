import { useState } from 'react';
import type { PublicForm } from '../../contract/public-forms.js';
import { useApi } from '../lib/anonymous.js';
import { Button, CardPage, Field, Form, formatBytes, formatDateTime, Input, Notice } from '../ui/index.js';
import { FileChoice } from './file-choice.js';
import { LinkPage, Message } from './link-page.js';
import { linkToken } from './send-file.js';
import { acceptOf, describeTypes } from './type-rules.js';
import { useAnswers } from './use-answers.js';

function Questions({ form, onSent }: { form: PublicForm; onSent(): void }) {
  const { answers, busy, hasStarted, choose, send } = useAnswers(form);
  return (
    <CardPage
      wide
      title={form.name}
      description={`${form.workspaceName} asks you for these files. No account is needed.`}
      footer={`This link works until ${formatDateTime(form.expiresAt)}.`}
    >
      <Message text={form.instructions} />
      <Form
        onSubmit={({ text }) => send({ name: text('name'), email: text('email') }).then(onSent)}
        footer={() => (
          <Button type="submit" variant="primary" size="lg" busy={busy}>
            Send files
          </Button>
        )}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Your name (optional)">
            <Input name="name" autoComplete="name" maxLength={200} disabled={hasStarted} />
          </Field>
          <Field label="Your email (optional)">
            <Input name="email" type="email" autoComplete="email" maxLength={320} disabled={hasStarted} />
          </Field>
        </div>
        {form.files.map((field) => {
          const { file, problem, ...state } = answers[field.id] ?? {};
          return (
            <fieldset key={field.id} className="flex min-w-0 flex-col gap-1.5">
              <legend className="mb-1.5 font-medium wrap-anywhere">
                {field.label}
                {!field.required && ' (optional)'}
              </legend>
              {field.description && (
                <p className="-mt-1.5 whitespace-pre-wrap text-muted wrap-anywhere">{field.description}</p>
              )}
              <FileChoice
                {...state}
                file={file}
                disabled={busy}
                accept={acceptOf(field.acceptedTypes)}
                hint={`${describeTypes(field.acceptedTypes)} · up to ${formatBytes(field.maxBytes)}`}
                onChange={(chosen) => choose(field, chosen)}
              />
              {problem && <Notice tone="danger">{problem}</Notice>}
            </fieldset>
          );
        })}
      </Form>
    </CardPage>
  );
}

export default function RequestPage() {
  const query = useApi('GET /api/public/request-forms/{token}', { params: { token: linkToken } });
  const [isSent, setSent] = useState(false);
  if (isSent) {
    return (
      <CardPage title="Thank you">
        <div role="status">
          <Notice tone="success" title="Your files were received">
            {query.data?.workspaceName} will review them. You can close this page.
          </Notice>
        </div>
      </CardPage>
    );
  }
  return <LinkPage query={query}>{(form) => <Questions form={form} onSent={() => setSent(true)} />}</LinkPage>;
}
