import { Link } from 'react-router';
import { filePath, parentOf } from '../app/index.js';
import { NameCell } from '../settings/parts.js';

export function FileLink({
  assetId,
  name,
  path,
  tab,
}: {
  assetId: string;
  name: string;
  path: string | null;
  tab: string;
}) {
  return (
    <Link to={filePath(assetId, tab)} className="block hover:text-accent">
      <NameCell name={name} detail={path && parentOf(path)} />
    </Link>
  );
}
