import { ChevronRight } from 'lucide-react';
import { Link } from 'react-router';
import { folderPath, nameOf, useBuckets } from '../app/index.js';
import { cx } from '../ui/index.js';
import { useMoveTarget } from './dragging.js';

function Crumb({ to, label, folder }: { to: string; label: string; folder?: string }) {
  const { over, handlers } = useMoveTarget(folder);
  return (
    <li className="flex min-w-0 items-center">
      <Link
        to={to}
        {...handlers}
        className={cx(
          'max-w-48 truncate rounded px-1 py-0.5 hover:text-ink touch:min-w-11 touch:py-3.5',
          over && 'bg-accent-soft text-accent ring-1',
        )}
      >
        {label}
      </Link>
      <ChevronRight className="size-3.5 opacity-60" />
    </li>
  );
}

/** The way to a folder. Without `folder`, it ends above the bucket. */
export function Breadcrumbs({ bucketId, folder }: { bucketId: string; folder?: string }) {
  const bucketName = useBuckets().data?.find(({ id }) => id === bucketId)?.name ?? 'Bucket';
  const paths =
    folder === undefined ? [] : ['', ...[...folder.matchAll(/\//g)].map(({ index }) => folder.slice(0, index + 1))];
  return (
    <nav aria-label="Breadcrumbs">
      <ol className="-ml-1 flex flex-wrap items-center text-xs font-medium text-muted touch:-mt-3 touch:-mb-1">
        <Crumb to="/buckets" label="Files" />
        {paths.map((path) => (
          <Crumb key={path} to={folderPath(bucketId, path)} label={path ? nameOf(path) : bucketName} folder={path} />
        ))}
      </ol>
    </nav>
  );
}
