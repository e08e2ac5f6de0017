import { Globe, ShieldCheck } from 'lucide-react';
import type { BucketSummary } from '../../contract/buckets.js';
import { Badge } from '../ui/index.js';
import { useApi } from './session.js';
import { VisibilityBadge } from './visibility-badge.js';

/** A bucket that is private can still be open through S3, which its visibility alone would hide. */
function S3OpenBadge({ bucketId }: { bucketId: string }) {
  const open = useApi('GET /api/s3-public-buckets').data?.bucketIds;
  if (!open?.includes(bucketId)) return null;
  return (
    <Badge tone="warning" icon={Globe}>
      Open through S3
    </Badge>
  );
}

export const BucketBadges = ({ bucket }: { bucket: BucketSummary }) => (
  <>
    <VisibilityBadge isPrivate={bucket.isPrivate} />
    <S3OpenBadge bucketId={bucket.id} />
    {bucket.isProtected && (
      <Badge tone="accent" icon={ShieldCheck}>
        Protected
      </Badge>
    )}
  </>
);
