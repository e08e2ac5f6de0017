import { Globe, Lock } from 'lucide-react';
import { Badge } from '../ui/index.js';

export function VisibilityBadge({ isPrivate }: { isPrivate: boolean }) {
  return (
    <Badge tone={isPrivate ? 'neutral' : 'accent'} icon={isPrivate ? Lock : Globe}>
      {isPrivate ? 'Private' : 'Public'}
    </Badge>
  );
}
