import { BookOpen, Box, ChevronsUpDown, LogOut, Monitor, Moon, Plus, Sun } from 'lucide-react';
import { useNavigate } from 'react-router';
import { navigationGroups } from '../app/extensions.js';
import { folderPath, signOut, useBuckets, useCan, useMe, useWorkspace, useWorkspaces } from '../app/index.js';
import { theme } from '../lib/theme.js';
import { Avatar, Menu, MenuItem, MenuLabel, MenuSeparator, onDemand, openDialog } from '../ui/index.js';
import { entryPath, NavHeading, NavItem } from './nav-item.js';
import { screens } from './registry.js';

const NewWorkspaceDialog = onDemand(() => import('../auth/new-workspace-dialog.js'), null);

const bucketsShown = 6;
const menuButton =
  'flex h-10 w-full shrink-0 items-center gap-2 rounded-md px-1.5 text-left -outline-offset-2 hover:bg-ink/4 aria-expanded:bg-ink/4';
const themes = [
  { value: 'system', label: 'Match the system', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

function WorkspaceMenu() {
  const me = useMe();
  const current = useWorkspace();
  const workspaces = useWorkspaces();
  const navigate = useNavigate();
  const trigger = (
    <button type="button" className={menuButton}>
      <span className="sr-only">Workspace: </span>
      <Avatar name={current.name} square />
      <span className="flex-1 truncate font-semibold">{current.name}</span>
      <ChevronsUpDown className="text-muted" />
    </button>
  );
  return (
    <Menu align="start" trigger={trigger}>
      <MenuLabel>Workspaces</MenuLabel>
      {workspaces.map(({ id, name }) => (
        <MenuItem key={id} checked={id === current.id} onSelect={() => navigate(`/buckets?workspace=${id}`)}>
          {name}
        </MenuItem>
      ))}
      {!me.ssoWorkspaceId && (
        <>
          <MenuSeparator />
          <MenuItem icon={Plus} onSelect={() => openDialog((close) => <NewWorkspaceDialog me={me} onClose={close} />)}>
            New workspace
          </MenuItem>
        </>
      )}
    </Menu>
  );
}

function AccountMenu() {
  const me = useMe();
  const chosen = theme.use();
  const trigger = (
    <button type="button" className={menuButton}>
      <span className="sr-only">Account: </span>
      <Avatar name={me.name} />
      <span className="flex-1 truncate font-medium">{me.name}</span>
      <ChevronsUpDown className="text-muted" />
    </button>
  );
  return (
    <Menu align="start" trigger={trigger}>
      <MenuLabel>{me.email}</MenuLabel>
      {themes.map(({ value, label, icon }) => (
        <MenuItem key={value} icon={icon} checked={value === chosen} onSelect={() => theme.set(value)}>
          {label}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={BookOpen} onSelect={() => open('/docs', '_blank')}>
        API reference
      </MenuItem>
      <MenuItem icon={LogOut} onSelect={signOut}>
        Sign out
      </MenuItem>
    </Menu>
  );
}

function BucketLinks() {
  const buckets = useBuckets().data ?? [];
  return buckets.slice(0, bucketsShown).map(({ id, name }) => (
    <div key={id} className="ml-4 border-l pl-1.5">
      <NavItem to={folderPath(id)} icon={Box} label={name} />
    </div>
  ));
}

export function Sidebar() {
  const can = useCan();
  const groups = navigationGroups
    .map((group) => ({ group, entries: screens.filter(({ nav, needs }) => nav?.group === group && can(needs)) }))
    .filter(({ entries }) => entries.length > 0);
  return (
    <div className="flex h-full flex-col gap-2 p-2 pt-3">
      <WorkspaceMenu />
      <nav aria-label="Main" className="flex min-h-0 flex-1 flex-col gap-5 overflow-y-auto">
        {groups.map(({ group, entries }, index) => (
          <div key={group} className="flex flex-col gap-px">
            {index > 0 && <NavHeading>{group}</NavHeading>}
            {entries.map(
              ({ id, path, nav }) =>
                nav && (
                  <div key={id}>
                    <NavItem to={entryPath(path)} icon={nav.icon} label={nav.label} end={path === '/buckets'} />
                    {path === '/buckets' && <BucketLinks />}
                  </div>
                ),
            )}
          </div>
        ))}
      </nav>
      <AccountMenu />
    </div>
  );
}
