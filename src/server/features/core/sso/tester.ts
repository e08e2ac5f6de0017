import type { WorkspaceCaller } from '../../../http/caller.js';
import type { Services } from '../../feature.js';
import type { SsoRow } from './tables.js';

// A browser that opens `startPath` sends no token. So until the test is passed, the path names the session that read it.

const purpose = 'sso tester';

export function testerQuery({ secrets }: Services, caller: WorkspaceCaller, row: SsoRow): string {
  if (row.tested_at !== null || caller.keyId !== null || caller.ssoWorkspaceId !== null) return '';
  return `?tester=${caller.sessionId}.${secrets.sign(purpose, `${row.revision} ${caller.sessionId}`)}`;
}

/** The session's id, if the value is genuine. */
export function testerOf({ secrets }: Services, row: SsoRow, tester = ''): string | undefined {
  const [sessionId, signature = ''] = tester.split('.');
  return row.tested_at === null && secrets.verify(purpose, `${row.revision} ${sessionId}`, signature)
    ? sessionId
    : undefined;
}
