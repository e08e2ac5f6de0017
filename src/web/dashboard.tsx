import './styles.css';
import { lazy } from 'react';
import { BrowserRouter, Route, Routes } from 'react-router';
import { mount } from './lib/mount.js';
import { SignedIn } from './shell/signed-in.js';

const Setup = lazy(() => import('./auth/setup.js'));
const SsoReturn = lazy(() => import('./auth/sso-return.js'));
const ResetPassword = lazy(() => import('./auth/reset-password.js'));
const Invitation = lazy(() => import('./auth/invitation.js'));

mount(
  <BrowserRouter>
    <Routes>
      <Route path="/setup" element={<Setup />} />
      <Route path="/sso" element={<SsoReturn />} />
      <Route path="/reset-password" element={<ResetPassword />} />
      <Route path="/invite/:token" element={<Invitation />} />
      <Route path="*" element={<SignedIn />} />
    </Routes>
  </BrowserRouter>,
);
