import { useEffect } from 'react';
import { Link, useLocation, useNavigate } from 'react-router';
import { setSession, switchWorkspace } from '../app/index.js';
import { buttonClass, CardPage, Notice } from '../ui/index.js';
import { afterSso } from './after-sso.js';

/** Where the server sends the browser after the identity provider, with the result after `#`. */
export default function SsoReturn() {
  const result = new URLSearchParams(useLocation().hash.slice(1));
  const token = result.get('token');
  const workspaceId = result.get('workspaceId');
  const navigate = useNavigate();
  useEffect(() => {
    if (!token) return;
    setSession(token);
    switchWorkspace(workspaceId ?? '');
    void navigate(afterSso.get(), { replace: true });
    afterSso.set('/');
  }, [token, workspaceId, navigate]);

  if (token) return null;
  return (
    <CardPage title="Single sign-on did not finish">
      <Notice tone="danger">{result.get('error') ?? 'The identity provider sent no answer.'}</Notice>
      <Link to={afterSso.get()} onClick={() => afterSso.set('/')} className={buttonClass({ size: 'lg' })}>
        Back to Holdfast
      </Link>
    </CardPage>
  );
}
