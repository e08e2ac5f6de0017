import { Navigate } from 'react-router';

/** The operator's mails link to `/admin`. */
export default function AdminRedirect() {
  return <Navigate to="/settings/admin" replace />;
}
