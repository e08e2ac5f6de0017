import { useEffect, useLayoutEffect, useRef } from 'react';
import { useNavigate } from 'react-router';
import type { Workspace } from '../../contract/workspaces.js';
import { refreshMemberships } from '../app/session.js';
import { closeDialogs, toast } from '../ui/index.js';

const pollEvery = 15_000;

/** Keeps an open tab true to what others do: a change of role, a removal, or the workspace's deletion. */
export function useMembershipChanges(workspace: Workspace | undefined, workspaces: Workspace[] | undefined): void {
  const navigate = useNavigate();
  const last = useRef(workspace);

  useEffect(() => {
    const timer = setInterval(() => document.hidden || refreshMemberships(), pollEvery);
    // Queries are read again when a tab is shown, but a window that stands beside another only gets the focus.
    addEventListener('focus', refreshMemberships);
    return () => {
      clearInterval(timer);
      removeEventListener('focus', refreshMemberships);
    };
  }, []);

  useLayoutEffect(() => {
    const before = last.current;
    last.current = workspace;
    if (!before || !workspaces) return;
    const now = workspaces.find(({ id }) => id === before.id);
    if (now?.role === before.role) return;
    closeDialogs();
    toast(
      now ? `Your role in “${now.name}” is now ${now.role}.` : `“${before.name}” is no longer one of your workspaces.`,
    );
    // The address may name a bucket or a file of the workspace that is gone.
    if (!now) void navigate('/buckets', { replace: true });
  }, [workspace, workspaces, navigate]);
}
