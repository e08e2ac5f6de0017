import { useInfiniteQuery } from '@tanstack/react-query';
import { FolderX } from 'lucide-react';
import { useSyncExternalStore } from 'react';
import { defaultColours } from '../../contract/brand-colours.js';
import type { PortalBranding } from '../../contract/portals.js';
import { ApiError } from '../../sdk/index.js';
import { client } from '../lib/anonymous.js';
import { Locked, Unknown } from '../portal/access-screens.js';
import { Frame } from '../portal/frame.js';
import { useTabValue } from '../portal/use-tab-value.js';
import { VisitContext } from '../portal/visit.js';
import { Button, EmptyState, ErrorState, Loading } from '../ui/index.js';
import { ClosedScreen } from './closed-screen.js';
import { SharedContents } from './shared-contents.js';
import { useShareVisit } from './use-share-visit.js';

function onHashChange(notify: () => void) {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

/** The open folder is in the fragment, so that Back and a reload work. */
const readPath = (): string => new URLSearchParams(location.hash.slice(1)).get('path') ?? '';

function navigate(path: string): void {
  location.hash = path && String(new URLSearchParams({ path }));
}

function Share({ token, branding }: { token: string; branding: PortalBranding }) {
  const [access, setAccess] = useTabValue(`share.${token}`);
  const path = useSyncExternalStore(onHashChange, readPath);
  const query = useInfiniteQuery({
    queryKey: ['share', access, path],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: cursor }) => client.publicShares.get(token, { access, path, cursor }),
    getNextPageParam: (page) => (page.locked ? null : page.nextCursor),
  });
  const pages = query.data?.pages.filter((page) => !page.locked) ?? [];
  const [first] = pages;
  const { visit, asked, repeat } = useShareVisit(token, access, first?.downloadsLeft !== null);
  const refusal = query.error instanceof ApiError ? query.error : undefined;

  if (refusal?.status === 410)
    return <ClosedScreen code={refusal.code} sender={branding.name} asked={asked} onRepeat={repeat} />;
  if (refusal?.status === 404 && path === '') return <Unknown />;
  if (refusal?.status === 404) {
    const action = <Button onClick={() => navigate('')}>Show all files</Button>;
    return <EmptyState icon={FolderX} title="This folder is no longer here" action={action} />;
  }
  if (!query.data) return query.isError ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />;
  if (!first || pages.length < query.data.pages.length) {
    const unlock = async (password: string) =>
      setAccess((await client.publicShares.unlock(token, { password })).accessToken);
    return <Locked branding={branding} onUnlock={unlock} />;
  }
  const share = {
    ...first,
    folders: pages.flatMap(({ folders }) => folders),
    items: pages.flatMap(({ items }) => items),
  };
  return (
    <VisitContext value={visit}>
      <SharedContents {...{ share, branding, path }} onNavigate={navigate} />
      {query.isFetchNextPageError && <ErrorState error={query.error} />}
      {query.hasNextPage && (
        <Button size="lg" className="self-center" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show more
        </Button>
      )}
    </VisitContext>
  );
}

/** `sender` is absent if the token is unknown. */
export default function SharePage({ token, sender }: { token: string; sender?: string }) {
  const plain = { logoUrl: null, url: null, removeServiceBranding: false, showServiceBranding: true };
  const branding = sender === undefined ? undefined : { name: sender, ...defaultColours, ...plain };
  return <Frame branding={branding}>{branding ? <Share {...{ token, branding }} /> : <Unknown />}</Frame>;
}
