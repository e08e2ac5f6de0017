import { useState } from 'react';
import type { PublicForm } from '../../contract/public-forms.js';
import { acceptOf, describeTypes } from '../../contract/type-words.js';
import { useApi } from '../lib/anonymous.js';
import { Button, CardPage, Field, Form, formatBytes, formatDateTime, Input, Loaded, Notice } from '../ui/index.js';
import { FileChoice } from './file-choice.js';
import { LinkPage, Message } from './link-page.js';
import { linkToken } from './send-file.js';
import { sentName, useAnswers } from './use-answers.js';
import { type Submission, useSubmission } from './use-submission.js';

function Questions({ form, submission, onRestart }: { form: PublicForm; submission: Submission; onRestart(): void }) {
  const { answers, busy, choose, send } = useAnswers(form, submission);
  const state = submission.query.data;
  const [isResumed] = useState(Boolean(state));
  const hasStarted = Boolean(state);
  return (
    <CardPage
      wide
      title={form.name}
      description={`${form.workspaceName} asks you for these files. No account is needed.`}
      footer={`This link works until ${formatDateTime(form.expiresAt)}.`}
    >
      <Message text={form.instructions} />
      {isResumed && (
        <Notice title="You have started this form">
          <p className="mb-2">Files marked “Sent” have arrived. Choose the others, then send to finish.</p>
          <Button disabled={busy} onClick={onRestart}>
            Start over
          </Button>
        </Notice>
      )}
      <Form
        onSubmit={({ text }) => send({ name: text('name'), email: text('email') })}
        footer={() => (
          <Button type="submit" variant="primary" size="lg" busy={busy}>
            Send files
          </Button>
        )}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Your name (optional)">
            <Input
              name="name"
              autoComplete="name"
              maxLength={200}
              defaultValue={state?.name ?? ''}
              disabled={hasStarted}
            />
          </Field>
          <Field label="Your email (optional)">
            <Input
              name="email"
              type="email"
              autoComplete="email"
              maxLength={320}
              defaultValue={state?.email ?? ''}
              disabled={hasStarted}
            />
          </Field>
        </div>
        {form.files.map((field) => {
          const { file, problem, progress } = answers[field.id] ?? {};
          const sent = sentName(state, field.id);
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
                {...{ file, progress, sent }}
                disabled={busy}
                accept={acceptOf(field.acceptedTypes)}
                hint={`${describeTypes(field.acceptedTypes)} · up to ${formatBytes(field.maxBytes)}`}
                onChange={(chosen) => choose(field, chosen)}
              />
              {problem && !sent && <Notice tone="danger">{problem}</Notice>}
            </fieldset>
          );
        })}
      </Form>
    </CardPage>
  );
}

function Answering({ form }: { form: PublicForm }) {
  const submission = useSubmission(form.id);
  const [round, setRound] = useState(0);
  function restart() {
    submission.forget();
    setRound(round + 1);
  }
  if (!submission.query.data?.isFinished) {
    return (
      <Loaded query={submission.query}>
        {() => <Questions key={round} {...{ form, submission }} onRestart={restart} />}
      </Loaded>
    );
  }
  return (
    <CardPage title="Thank you">
      <div role="status">
        <Notice tone="success" title="Your files were received">
          {form.workspaceName} will review them. You can close this page.
        </Notice>
      </div>
      <Button size="lg" onClick={restart}>
        Send another response
      </Button>
    </CardPage>
  );
}

export default function RequestPage() {
  const query = useApi('GET /api/public/request-forms/{token}', { params: { token: linkToken } });
  return <LinkPage query={query}>{(form) => <Answering form={form} />}</LinkPage>;
}
