/** Those that their action's name does not spell out. */
const titles: Record<string, string> = {
  'asset.object_version_create': 'File uploaded',
  'asset.backup_restore': 'File restored from a backup',
  'bucket.backup_restore': 'Bucket restored from a backup',
  'asset.commit': 'File replaced',
  'asset.focal_point_clear': 'Focal point cleared',
  'asset.focal_point_set': 'Focal point set',
  'asset.purge': 'Cached copies cleared',
  'asset.revision_promote': 'Revision made current',
  'asset.revision_withhold': 'Revision added for later',
  'asset.revision_schedule_cancel': 'Schedule cancelled',
  'asset.revision_rollback_skip': 'Rollback skipped',
  'asset.revision_schedule_fail': 'Schedule failed',
  'asset.scan_infected': 'Malware found',
  'asset.version_prune': 'Old revisions removed',
  'bucket.object_acl': 'S3 access to a file changed',
  'bucket.object_tagging': 'File tags changed',
  'bucket.s3_configure': 'S3 settings changed',
  'bucket.s3_version_delete': 'S3 version deleted',
  'bucket.versioning': 'S3 versioning changed',
  'bucket.privacy': 'Bucket privacy changed',
  'collection.item_add': 'File added to a collection',
  'collection.item_remove': 'File removed from a collection',
  'collection.item_update': 'File pinned or unpinned in a collection',
  'request_form.rotate': 'Form link replaced',
  'trash.delete': 'File deleted from the trash',
  'trash.restore': 'File restored',
  'trash.restore_folder': 'Folder restored',
  'trash.delete_folder': 'Folder deleted for good',
  'widget.submission_reopen': 'Submission returned to review',
};

const irregular: Record<string, string> = {
  add: 'added',
  cancel: 'cancelled',
  copy: 'copied',
  empty: 'emptied',
  label: 'labelled',
  retry: 'retried',
  submit: 'submitted',
  transfer: 'transferred',
  verify: 'verified',
};
const verbs =
  /^(accept|approve|assign|change|connect|create|delete|disconnect|fail|import|invite|move|purge|reject|remove|rename|replace|revoke|rotate|save|schedule|start|update)$/;
const nouns: Record<string, string> = {
  object: 'file',
  version: 'revision',
  api: 'API',
  cdn: 'CDN',
  s3: 'S3',
  sso: 'SSO',
  url: 'link',
};

/** An audit action for people: `workspace.api_key_revoke` is "API key revoked". */
export function titleOf(action: string): string {
  if (titles[action]) return titles[action];
  const [area = '', ...words] = action.split(/[._]/);
  const last = words.at(-1) ?? '';
  const done = irregular[last] ?? (verbs.test(last) ? last.replace(/e?$/, 'ed') : undefined);
  const subject = done ? words.slice(0, -1) : words;
  const named = subject.length === 0 || last === 'settings' ? [area.replace('asset', 'file'), ...subject] : subject;
  const title = [...named.map((word) => nouns[word] ?? word), done ?? 'changed'].join(' ');
  return title.charAt(0).toUpperCase() + title.slice(1);
}
