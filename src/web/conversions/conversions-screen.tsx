import { Search } from 'lucide-react';
import { useMemo, useState } from 'react';
import { clientForLongWork, FilePickerDialog, useApi, useWorkspace } from '../app/index.js';
import { Button, Loaded, Page, PageHeader, Section } from '../ui/index.js';
import { choicesFor, type Offer } from './bench.js';
import { Converter, FormatList } from './converter.js';
import { Recent } from './recent.js';
import { SaveButton } from './save-button.js';
import { useBench } from './workspace-bench.js';

function Conversions({ offer }: { offer: Offer }) {
  const bench = useBench();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the bench changes with the person and the workspace
  const client = useMemo(clientForLongWork, [bench]);
  const [isPicking, setPicking] = useState(false);
  return (
    <Page narrow>
      <PageHeader
        title="Convert"
        description={`Turn files into other formats. Results are kept for ${offer.limits.retentionHours} hours.`}
        actions={
          <Button icon={Search} onClick={() => setPicking(true)}>
            Choose stored files
          </Button>
        }
      />
      <Converter {...{ client, bench, offer }} actionsFor={(job) => <SaveButton job={job} />} />
      <Recent bench={bench} />
      <Section title="Formats">
        <FormatList groups={offer.groups} />
      </Section>
      {isPicking && (
        <FilePickerDialog
          multiple
          title="Choose files to convert"
          accept={({ name, size }) => !choicesFor(offer, { assetId: '', name, size }).refusal}
          onPick={bench.add}
          onClose={() => setPicking(false)}
        />
      )}
    </Page>
  );
}

export default function ConversionsScreen() {
  const { plan } = useWorkspace();
  return (
    <Loaded query={useApi('GET /api/conversions/catalog', {}, { staleTime: 60_000 })}>
      {({ groups, plans, registered }) => <Conversions offer={{ groups, limits: plans[plan] ?? registered }} />}
    </Loaded>
  );
}
