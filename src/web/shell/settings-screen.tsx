import { Lock } from 'lucide-react';
import { Navigate, useNavigate, useParams } from 'react-router';
import { settingsGroups } from '../app/extensions.js';
import { useCan } from '../app/index.js';
import { Boundary, EmptyState, PageHeader, Select } from '../ui/index.js';
import { NavHeading, NavItem } from './nav-item.js';
import { settingsPages } from './registry.js';

export default function SettingsScreen() {
  const can = useCan();
  const navigate = useNavigate();
  const { slug } = useParams();
  const groups = settingsGroups
    .map((group) => ({ group, pages: settingsPages.filter((page) => page.group === group && can(page.needs)) }))
    .filter(({ pages }) => pages.length > 0);
  const page = settingsPages.find((candidate) => candidate.slug === slug);
  const first = groups[0]?.pages[0];
  if (!page) return first && <Navigate to={`/settings/${first.slug}`} replace />;

  return (
    <div className="flex min-h-full">
      <div className="w-52 shrink-0 border-r max-md:hidden">
        <nav
          aria-label="Settings"
          className="sticky top-0 flex max-h-[calc(100dvh-4.25rem)] flex-col gap-4 overflow-y-auto px-2 py-5"
        >
          {groups.map(({ group, pages }) => (
            <div key={group} className="flex flex-col gap-px">
              <NavHeading>{group}</NavHeading>
              {pages.map((entry) => (
                <NavItem key={entry.id} to={`/settings/${entry.slug}`} icon={entry.icon} label={entry.label} />
              ))}
            </div>
          ))}
        </nav>
      </div>
      <div className="mx-auto flex max-w-4xl min-w-0 flex-1 flex-col gap-7 p-4 pb-20 md:px-8 md:pt-7">
        <Select
          aria-label="Settings page"
          className="md:hidden"
          value={slug}
          onChange={({ target }) => navigate(`/settings/${target.value}`)}
        >
          {groups.map(({ group, pages }) => (
            <optgroup key={group} label={group}>
              {pages.map((entry) => (
                <option key={entry.id} value={entry.slug}>
                  {entry.label}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
        <PageHeader title={page.label} description={page.description} />
        <Boundary key={page.id}>
          {can(page.needs) ? (
            <page.Component />
          ) : (
            <EmptyState icon={Lock} title="Your role does not open this page">
              {page.needs === 'operator'
                ? 'It is for the operator of this server.'
                : 'An admin of the workspace can change your role.'}
            </EmptyState>
          )}
        </Boundary>
      </div>
    </div>
  );
}
