import { Inbox } from 'lucide-react';
import type { FormSubmission } from '../../contract/request-forms.js';
import { useApi } from '../app/index.js';
import { ReceivedFile } from '../intake/received-file.js';
import { EmptyState, Loaded, Table, Time } from '../ui/index.js';

const sender = ({ respondentName, respondentEmail }: FormSubmission) => (
  <span className="wrap-anywhere">
    {respondentName ?? 'Not named'}
    <span className="block text-xs text-muted">{respondentEmail}</span>
  </span>
);

const fileList = ({ files }: FormSubmission) => (
  <ul className="flex flex-col gap-1.5">
    {files.map(({ id, label, filename, status, publication, assetId, note }) => (
      <li key={id}>
        <ReceivedFile name={filename} {...{ id, status, publication, assetId }} />
        <span className="text-xs text-muted wrap-anywhere">{note ? `${label} · ${note}` : label}</span>
      </li>
    ))}
  </ul>
);

export function SubmissionTable() {
  return (
    <Loaded query={useApi('GET /api/request-forms/submissions')}>
      {(submissions) => (
        <Table
          label="Submissions"
          rows={submissions.filter(({ submittedAt, files }) => submittedAt || files.length > 0)}
          rowKey={({ id }) => id}
          empty={
            <EmptyState icon={Inbox} title="No submissions yet">
              Share the link of a form, and what people send is listed here.
            </EmptyState>
          }
          columns={[
            { header: 'From', cell: sender },
            {
              header: 'Form',
              wideOnly: true,
              cell: ({ formName }) => <span className="wrap-anywhere">{formName}</span>,
            },
            { header: 'Files', cell: fileList },
            {
              header: 'Sent',
              wideOnly: true,
              cell: ({ submittedAt }) => (submittedAt ? <Time value={submittedAt} /> : 'Not finished'),
            },
          ]}
        />
      )}
    </Loaded>
  );
}
