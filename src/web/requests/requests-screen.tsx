import { Plus, Send } from 'lucide-react';
import { Link, Route, Routes, useSearchParams } from 'react-router';
import { FilePickerDialog, type PickedFile, useApi, useCan } from '../app/index.js';
import { Button, buttonClass, Loaded, openDialog, Page, PageHeader, Tabs } from '../ui/index.js';
import { FormBuilderPage } from './form-builder.js';
import { FormTable } from './form-table.js';
import NewRequestDialog from './new-request-dialog.js';
import { RequestTable } from './request-table.js';
import { SubmissionTable } from './submission-table.js';

const tabs = [
  { value: 'forms', label: 'Forms' },
  { value: 'submissions', label: 'Submissions' },
  { value: 'replacements', label: 'Replacements' },
] as const;

function Replacements() {
  const requests = useApi('GET /api/assets/replacement-requests');
  return <Loaded query={requests}>{(rows) => <RequestTable rows={rows} namesFiles />}</Loaded>;
}

function Overview() {
  const [search, setSearch] = useSearchParams();
  const tab = tabs.find(({ value }) => value === search.get('tab'))?.value ?? 'forms';
  const askFor = (files: PickedFile[]) => {
    setSearch({ tab: 'replacements' });
    openDialog((close) => <NewRequestDialog files={files} onClose={close} />);
  };
  const pick = () =>
    openDialog((close) => <FilePickerDialog title="Which file needs a new version?" onPick={askFor} onClose={close} />);
  const actions = useCan()('assets:write') && (
    <>
      <Button icon={Send} onClick={pick}>
        Request a new version
      </Button>
      <Link to="/requests/forms/new" className={buttonClass({ variant: 'primary' })}>
        <Plus />
        New form
      </Link>
    </>
  );
  return (
    <Page>
      <PageHeader title="Requests" description="Ask people without an account for files." actions={actions} />
      <Tabs label="Requests" value={tab} options={tabs} onChange={(value) => setSearch({ tab: value })}>
        {tab === 'forms' && <FormTable />}
        {tab === 'submissions' && <SubmissionTable />}
        {tab === 'replacements' && <Replacements />}
      </Tabs>
    </Page>
  );
}

export default function RequestsScreen() {
  return (
    <Routes>
      <Route path="forms/:formId" element={<FormBuilderPage />} />
      <Route path="*" element={<Overview />} />
    </Routes>
  );
}
