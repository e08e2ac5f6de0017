import { Globe } from 'lucide-react';
import { Badge } from '../ui/index.js';
import { useApi } from './session.js';

/** A bucket that is private can still be open through S3, which its visibility alone would hide. */
export function S3OpenBadge({ bucketId }: { bucketId: string }) {
  const open = useApi('GET /api/s3-public-buckets').data?.bucketIds;
  if (!open?.includes(bucketId)) return null;
  return (
    <Badge tone="warning" icon={Globe}>
      Open through S3
    </Badge>
  );
}
