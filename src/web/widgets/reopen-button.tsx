import { Undo2 } from 'lucide-react';
import { mutate, useAction, useApi, useCan } from '../app/index.js';
import { Button } from '../ui/index.js';

/** Shows only for a failed upload whose bytes are still kept. */
export function ReopenButton({ id }: { id: string }) {
  const canWrite = useCan()('assets:write');
  const upload = useApi('GET /api/widget-submissions').data?.find((row) => row.id === id);
  const params = { submission_id: id };
  const reopen = useAction(
    () => mutate('POST /api/widget-submissions/{submission_id}/reopen', { params }),
    'Returned to review',
  );
  if (!canWrite || !upload?.canReopen) return null;
  return (
    <Button icon={Undo2} busy={reopen.busy} onClick={() => reopen.run()}>
      Return to review
    </Button>
  );
}
