import { Compass, Lock, PanelLeft, Search } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { Link, Navigate, Route, Routes, useLocation } from 'react-router';
import { useCan, useMe } from '../app/index.js';
import { UnconfirmedNotice } from '../auth/unconfirmed-notice.js';
import { Boundary, buttonClass, Dialog, EmptyState, IconButton, Kbd } from '../ui/index.js';
// Not on demand: what is typed while its code is on the way would reach the file list's shortcuts.
import { Palette } from './palette.js';
import { headerItems, screens } from './registry.js';
import { Sidebar } from './sidebar.js';

const isTyping = (target: EventTarget | null) =>
  target instanceof Element && target.matches('input:not([type=checkbox]), textarea, select');

const home = (
  <Link to="/buckets" className={buttonClass()}>
    Go to your files
  </Link>
);

function Screens() {
  const can = useCan();
  const refusal = (
    <EmptyState icon={Lock} title="Your role does not open this page" action={home}>
      An admin of the workspace can change your role.
    </EmptyState>
  );
  return (
    <Routes>
      <Route index element={<Navigate to="/buckets" replace />} />
      {screens.map(({ id, path, needs, Component }) => (
        <Route key={id} path={path} element={<Boundary key={id}>{can(needs) ? <Component /> : refusal}</Boundary>} />
      ))}
      <Route path="*" element={<EmptyState icon={Compass} title="There is no page at this address" action={home} />} />
    </Routes>
  );
}

export function Shell() {
  const can = useCan();
  const { email, emailConfirmed } = useMe();
  const { key, pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  const [searching, setSearching] = useState(false);
  // The drawer belongs to one visit, so that following a link closes it.
  const [drawerAt, setDrawerAt] = useState<string>();
  if (drawerAt && drawerAt !== key) setDrawerAt(undefined);
  const place = pathname.split('/', 3).join('/');

  useEffect(() => {
    if (place) main.current?.scrollTo(0, 0);
  }, [place]);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const wanted = event.metaKey || event.ctrlKey ? event.key === 'k' : event.key === '/' && !isTyping(event.target);
      if (!wanted || document.querySelector('[data-modal]')) return;
      event.preventDefault();
      setSearching(true);
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <div className="flex h-dvh">
      <button
        type="button"
        onClick={() => main.current?.focus()}
        className={`${buttonClass()} fixed top-2 left-2 z-50 not-focus:-translate-y-20`}
      >
        Skip to content
      </button>
      <aside aria-label="Workspace" className="w-60 shrink-0 max-lg:hidden">
        <Sidebar />
      </aside>
      <div className="flex min-w-0 flex-1 flex-col bg-surface lg:pb-2 lg:my-2 lg:mr-2 lg:rounded-xl lg:border lg:shadow-xs">
        <header className="flex h-12 shrink-0 items-center gap-1 border-b px-2 md:px-3">
          <IconButton
            icon={PanelLeft}
            label="Open the navigation"
            className="lg:hidden"
            onClick={() => setDrawerAt(key)}
          />
          <button
            type="button"
            onClick={() => setSearching(true)}
            className="mr-auto flex h-8 min-w-0 items-center gap-2 rounded-md px-2 text-muted hover:bg-subtle"
          >
            <Search />
            <span className="truncate pr-4">Search or jump to…</span>
            <span className="max-sm:hidden">
              <Kbd>{/Mac|iPad/.test(navigator.platform) ? '⌘ K' : 'Ctrl K'}</Kbd>
            </span>
          </button>
          {headerItems.map(({ id, needs, Component }) => can(needs) && <Component key={id} />)}
        </header>
        {!emailConfirmed && <UnconfirmedNotice email={email} className="mx-3 mt-3" />}
        <main ref={main} tabIndex={-1} className="relative min-h-0 flex-1 overflow-y-auto outline-none">
          <Screens />
        </main>
      </div>
      {drawerAt === key && (
        <Dialog bare size="drawer" title="Navigation" onClose={() => setDrawerAt(undefined)}>
          <Sidebar />
        </Dialog>
      )}
      {searching && <Palette onClose={() => setSearching(false)} />}
    </div>
  );
}
