import { Search } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Conversion } from '../../contract/conversions.js';
import { clientForLongWork, FilePickerDialog, useApi } from '../app/index.js';
import { Button, Loaded, Page, PageHeader, Section } from '../ui/index.js';
import { Converter, FormatList } from './converter.js';
import { type Capabilities, choicesFor } from './queue.js';
import { Recent } from './recent.js';
import { SaveButton } from './save-button.js';
import { useConversionQueue } from './workspace-queue.js';

/** The bench knows a job only as it was when it finished, so what became of its save is read here. */
function SaveFromBench({ job }: { job: Conversion }) {
  const latest = useApi('GET /api/conversions/{job_id}', { params: { job_id: job.id } }).data;
  return <SaveButton job={latest ?? job} />;
}

function Conversions({ offer }: { offer: Capabilities }) {
  const queue = useConversionQueue();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the bench changes with the person and the workspace
  const client = useMemo(clientForLongWork, [queue]);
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
      <Converter {...{ client, queue, offer }} actionsFor={(job) => <SaveFromBench job={job} />} />
      <Recent queue={queue} />
      <Section title="Formats">
        <FormatList groups={offer.groups} />
      </Section>
      {isPicking && (
        <FilePickerDialog
          multiple
          title="Choose files to convert"
          accept={({ name, size }) => !choicesFor(offer, { assetId: '', name, size }).refusal}
          onPick={queue.add}
          onClose={() => setPicking(false)}
        />
      )}
    </Page>
  );
}

export default function ConversionsScreen() {
  const usage = useApi('GET /api/workspaces/current/usage');
  return (
    <Loaded query={useApi('GET /api/conversions/catalog', {}, { staleTime: 60_000 })}>
      {({ groups, plans, registered }) => (
        <Loaded query={usage}>
          {({ effectivePlan }) => <Conversions offer={{ groups, limits: plans[effectivePlan] ?? registered }} />}
        </Loaded>
      )}
    </Loaded>
  );
}
