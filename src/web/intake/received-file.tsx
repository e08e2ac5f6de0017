import { Link } from 'react-router';
import type { Publication } from '../../contract/schedules.js';
import { filePath } from '../app/index.js';
import { type Status, StatusBadge } from './status-badge.js';

interface ReceivedFileProps {
  id: string;
  name: string;
  status: Status;
  publication: Publication | null;
  assetId: string | null;
}

/** A file from outside, what became of it, and a way to where it is now. */
export function ReceivedFile({ id, name, status, publication, assetId }: ReceivedFileProps) {
  const isWaiting = status === 'submitted' || status === 'awaiting_approval';
  const to = assetId ? filePath(assetId) : isWaiting && `/review?item=${id}`;
  return (
    <span className="flex flex-wrap items-center gap-x-2 wrap-anywhere">
      {to ? (
        <Link to={to} className="font-medium hover:underline">
          {name}
        </Link>
      ) : (
        name
      )}
      <StatusBadge {...{ status, publication }} />
    </span>
  );
}
