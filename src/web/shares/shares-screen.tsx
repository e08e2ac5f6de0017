import { Send } from 'lucide-react';
import { useState } from 'react';
import { Route, Routes } from 'react-router';
import { Checkbox, EmptyState, Page, PageHeader } from '../ui/index.js';
import { ShareReportPage } from './share-report.js';
import { ShareTable } from './share-table.js';

function ShareList() {
  const [closed, setClosed] = useState(false);
  const empty = (
    <EmptyState icon={Send} title={closed ? 'No shares yet' : 'No open shares'}>
      Choose “Send” in the menu of a file or a folder.
    </EmptyState>
  );
  return (
    <Page>
      <PageHeader
        title="Shares"
        description="Files and folders that you have sent to people outside the workspace."
        actions={<Checkbox label="Show closed ones too" checked={closed} onChange={() => setClosed(!closed)} />}
      />
      <ShareTable query={{ closed }} empty={empty} />
    </Page>
  );
}

export default function SharesScreen() {
  return (
    <Routes>
      <Route index element={<ShareList />} />
      <Route path=":shareId" element={<ShareReportPage />} />
    </Routes>
  );
}
