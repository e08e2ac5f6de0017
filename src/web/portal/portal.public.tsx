import { useQuery } from '@tanstack/react-query';
import { useMemo, useRef } from 'react';
import type { Portal, PortalBranding } from '../../contract/portals.js';
import { ApiError } from '../../sdk/index.js';
import { client } from '../lib/anonymous.js';
import { Loaded } from '../ui/index.js';
import { Expired, Locked, Unknown } from './access-screens.js';
import { Frame } from './frame.js';
import { Gallery, Heading, NoFiles } from './gallery.js';
import { portalVisit } from './portal-visit.js';
import { useTabValue } from './use-tab-value.js';
import { VisitContext } from './visit.js';

function Contents({ portal: { name, description, expiresAt, branding, items } }: { portal: Portal }) {
  const size = items.reduce((sum, { byteSize }) => sum + byteSize, 0);
  return (
    <>
      <Heading {...{ name, description, expiresAt, branding, size }} fileCount={items.length} />
      {items.length === 0 ? <NoFiles branding={branding} /> : <Gallery items={items} />}
    </>
  );
}

interface PortalProps {
  slug: string;
  /** Absent if the slug is unknown. */
  branding?: PortalBranding;
  /** What the API would answer a visitor without a token, which saves asking it. */
  refusal?: number;
}

export default function PortalPage({ slug, branding, refusal }: PortalProps) {
  const [access, setAccess] = useTabValue(`portal.${slug}`);
  const visit = useMemo(() => portalVisit(slug, access), [slug, access]);
  const known = refusal === 401 && access ? undefined : refusal;
  const counted = useRef(false);
  const query = useQuery({
    queryKey: ['portal', access],
    enabled: known === undefined,
    // It is read again whenever the visitor comes back to the tab, which is not another view.
    async queryFn() {
      const portal = await client.portals.get(slug, { access, count: !counted.current });
      counted.current = true;
      return portal;
    },
  });
  const status = known ?? (query.error instanceof ApiError ? query.error.status : undefined);
  const brand = query.data?.branding ?? branding;

  const unlock = async (password: string) => setAccess((await client.portals.unlock(slug, { password })).accessToken);

  function content() {
    if (status === 404 || !brand) return <Unknown />;
    if (status === 410) return <Expired branding={brand} />;
    if (status === 401) return <Locked branding={brand} onUnlock={unlock} />;
    return <Loaded query={query}>{(portal) => <Contents portal={portal} />}</Loaded>;
  }
  return (
    <VisitContext value={visit}>
      <Frame branding={brand}>{content()}</Frame>
    </VisitContext>
  );
}
