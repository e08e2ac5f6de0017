import { Link } from 'react-router';
import { Badge } from '../ui/index.js';

/** Each leads to the files that have it. */
export const TagLinks = ({ tags }: { tags: string[] }) => (
  <span className="flex flex-wrap gap-1">
    {tags.map((tag) => (
      <Link
        key={tag}
        to={`/find?${new URLSearchParams({ tag })}`}
        className="flex min-h-6 max-w-48 items-center rounded-full"
      >
        <Badge tone="accent">{tag}</Badge>
      </Link>
    ))}
  </span>
);
