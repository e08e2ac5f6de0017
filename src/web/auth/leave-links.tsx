import { Link } from 'react-router';
import { signOut, useWorkspace, useWorkspaces } from '../app/index.js';

/** The footer of a page that stands before a workspace. */
export function LeaveLinks() {
  const workspace = useWorkspace();
  const others = useWorkspaces().filter(({ id }) => id !== workspace.id);
  return (
    <div className="flex flex-col items-center gap-2">
      {others.map(({ id, name }) => (
        <Link key={id} to={`/?workspace=${id}`} className="link">
          Open {name}
        </Link>
      ))}
      <button type="button" className="link" onClick={signOut}>
        Sign out
      </button>
    </div>
  );
}
