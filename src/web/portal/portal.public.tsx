import { useQuery } from '@tanstack/react-query';
import { useMemo, useRef, useState } from 'react';
import type { PortalBranding } from '../../contract/portals.js';
import { ApiError } from '../../sdk/index.js';
import { client } from '../lib/anonymous.js';
import { Loaded } from '../ui/index.js';
import { Expired, Locked, Unknown } from './access-screens.js';
import { Frame } from './frame.js';
import { Gallery } from './gallery.js';
import { VisitContext } from './visit.js';

/** The token outlives a reload but not the tab. Where the browser refuses storage, it lasts as long as the page. */
function useAccessToken(slug: string): [string | undefined, (token: string) => void] {
  const key = `holdfast.portal.${slug}`;
  const [token, setToken] = useState(() => {
    try {
      return sessionStorage.getItem(key) ?? undefined;
    } catch {
      return undefined;
    }
  });
  function keep(next: string) {
    setToken(next);
    try {
      sessionStorage.setItem(key, next);
    } catch {}
  }
  return [token, keep];
}

interface PortalProps {
  slug: string;
  /** Absent if the slug is unknown. */
  branding?: PortalBranding;
  /** What the API would answer a visitor without a token, which saves asking it. */
  refusal?: number;
}

export default function PortalPage({ slug, branding, refusal }: PortalProps) {
  const [access, setAccess] = useAccessToken(slug);
  const visit = useMemo(() => ({ slug, access }), [slug, access]);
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

  function content() {
    if (status === 404 || !brand) return <Unknown />;
    if (status === 410) return <Expired branding={brand} />;
    if (status === 401) return <Locked slug={slug} branding={brand} onUnlock={setAccess} />;
    return <Loaded query={query}>{(portal) => <Gallery portal={portal} />}</Loaded>;
  }
  return (
    <VisitContext value={visit}>
      <Frame branding={brand}>{content()}</Frame>
    </VisitContext>
  );
}
