import { History } from 'lucide-react';
import { useSearchParams } from 'react-router';
import type { ActivityEntry } from '../../contract/analytics.js';
import { client, FilePicker, useApi } from '../app/index.js';
import { Paged, withCursor } from '../settings/paged.js';
import { NameCell, Options } from '../settings/parts.js';
import { Badge, Button, type Column, EmptyState, Select, Table, Time } from '../ui/index.js';

const limit = 50;

/** The API's actions, in the groups that people look for. */
const kinds = {
  '': 'Everything',
  'asset.object_version_create,bucket.object_replace,asset.commit,asset.revision_withhold': 'Uploads',
  'asset.revision_promote': 'Rollbacks',
  'bucket.object_rename,bucket.object_move,bucket.folder_rename,bucket.folder_move,bucket.folder_copy':
    'Moves and renames',
  'bucket.object_delete,bucket.folder_delete,bucket.delete,asset.version_delete,asset.version_prune,bucket.s3_version_delete,trash.delete,trash.delete_folder,trash.empty':
    'Deletions',
  'trash.restore,trash.restore_folder': 'Restores',
  'bucket.privacy,bucket.object_visibility,bucket.object_acl,asset.signed_url_create,asset.signed_url_revoke,share.create,share.update,share.revoke':
    'Access to files',
  'workspace.invitation_create,workspace.invitation_accept,workspace.invitation_revoke,workspace.sso_join,workspace.member_role_change,workspace.member_remove,workspace.ownership_transfer':
    'Members',
  'workspace.api_key_create,workspace.api_key_revoke,workspace.s3_key_create,workspace.s3_key_revoke': 'Keys',
  'workspace.update,workspace.subscription_update,workspace.sso_update,workspace.encryption,workspace.delivery_policy_update,bucket.settings,bucket.s3_configure':
    'Settings',
};

/** Kept in the address, so that a reload or a link shows the same. `who` and `file` are only labels. */
function useFilter() {
  const [search, setSearch] = useSearchParams();
  const filter: Partial<Record<'userId' | 'keyId' | 'who' | 'assetId' | 'file' | 'action', string>> =
    Object.fromEntries(search);
  const change = (values: typeof filter) =>
    setSearch(Object.entries({ ...filter, ...values }).filter(([, value]) => value));
  return { filter, change, isSet: search.size > 0, clear: () => setSearch({}) };
}

/** What an entry is about: a file if it names one, since its asset may be the whole bucket. */
function subjectOf({ assetName, metadata }: ActivityEntry): string | undefined {
  const from = metadata.from_key ?? metadata.from_path;
  const to = metadata.to_key ?? metadata.to_path;
  if (from && to) return from === to ? String(to) : `${from} → ${to}`;
  return [
    metadata.key,
    metadata.path,
    assetName,
    metadata.name,
    metadata.filename,
    metadata.email,
    metadata.hostname,
  ].find((value): value is string => typeof value === 'string');
}

function Who({ entry: { actor, actorName, userId, keyId, keyName } }: { entry: ActivityEntry }) {
  const { change } = useFilter();
  if (actorName === null) return <span className="text-muted">No member or key</span>;
  const only = () => change({ userId: userId ?? '', keyId: userId ? '' : (keyId ?? ''), who: actorName });
  const name = (
    <button
      type="button"
      title="Show only what they did"
      className="w-max max-w-24 sm:w-auto sm:max-w-none text-left hover:underline"
      onClick={only}
    >
      {actor ? `${actorName} (you)` : actorName}
    </button>
  );
  return <NameCell name={name} detail={keyName && (userId ? `S3 key “${keyName}”` : 'API key')} />;
}

const columns: Column<ActivityEntry>[] = [
  {
    header: 'What',
    cell: (entry) => (
      <span className="flex items-center gap-2">
        <NameCell name={entry.title} detail={subjectOf(entry)} />
        {!entry.success && <Badge tone="danger">Failed</Badge>}
      </span>
    ),
  },
  { header: 'Who', cell: (entry) => <Who entry={entry} /> },
  { header: 'When', align: 'right', cell: ({ createdAt }) => <Time value={createdAt} /> },
];

function Filters() {
  const { filter, change, isSet, clear } = useFilter();
  const members = useApi('GET /api/workspaces/current/members').data?.items ?? [];
  const chosen = filter.userId ?? filter.keyId ?? '';
  const people = {
    '': 'Everyone',
    ...(chosen && { [chosen]: filter.who ?? 'Someone else' }),
    ...Object.fromEntries(members.map(({ userId, name }) => [userId, name])),
  };
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Select
        aria-label="Person"
        className="w-40 sm:w-44"
        value={chosen}
        onChange={({ target }) => change({ userId: target.value, keyId: '', who: '' })}
      >
        <Options of={people} />
      </Select>
      <Select
        aria-label="Action"
        className="w-40 sm:w-44"
        value={filter.action ?? ''}
        onChange={({ target }) => change({ action: target.value })}
      >
        <Options
          of={{ ...kinds, ...(filter.action && !(filter.action in kinds) && { [filter.action]: 'Chosen actions' }) }}
        />
      </Select>
      <FilePicker
        label="Choose a file"
        chosenName={filter.file}
        onPick={({ assetId, name }) => change({ assetId, file: name })}
      />
      {isSet && <Button onClick={clear}>Clear</Button>}
    </div>
  );
}

export function Activity() {
  const { filter, isSet } = useFilter();
  const { userId, keyId, assetId, action } = filter;
  const query = { limit, userId, keyId, assetId, action };
  const read = async (before?: string) =>
    withCursor(await client.request('GET /api/analytics/activity', { query: { ...query, before } }), limit);
  const empty = isSet ? (
    <EmptyState icon={History} title="Nothing matches" />
  ) : (
    <EmptyState icon={History} title="Nothing has happened yet">
      Uploads, replacements and changes to settings are recorded here.
    </EmptyState>
  );
  return (
    <div className="flex flex-col gap-3">
      <Filters />
      <Paged queryKey={['activity', query]} read={read}>
        {(entries) => <Table label="Activity" rows={entries} rowKey={({ id }) => id} {...{ columns, empty }} />}
      </Paged>
    </div>
  );
}
