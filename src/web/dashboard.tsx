import './styles.css';
import { BrowserRouter, Route, Routes } from 'react-router';
import { mount } from './lib/mount.js';
import { SignedIn } from './shell/signed-in.js';
import { onDemand } from './ui/index.js';

const Setup = onDemand(() => import('./auth/setup.js'));
const SsoReturn = onDemand(() => import('./auth/sso-return.js'));
const ResetPassword = onDemand(() => import('./auth/reset-password.js'));
const ConfirmEmail = onDemand(() => import('./auth/confirm-email.js'));
const Invitation = onDemand(() => import('./auth/invitation.js'));

mount(
  // A navigation put off as a transition would close what was opened in the meantime.
  <BrowserRouter useTransitions={false}>
    <Routes>
      <Route path="/setup" element={<Setup />} />
      <Route path="/sso" element={<SsoReturn />} />
      <Route path="/reset-password" element={<ResetPassword />} />
      <Route path="/confirm-email" element={<ConfirmEmail />} />
      <Route path="/invite/:token" element={<Invitation />} />
      <Route path="*" element={<SignedIn />} />
    </Routes>
  </BrowserRouter>,
);
