import { useState } from 'react';
import type { SignIn } from '../../contract/accounts.js';
import { ApiError } from '../../sdk/index.js';
import { setSession } from '../app/index.js';
import { CodeField } from './parts.js';

/** For a form that signs in. It shows `codeField`, which is empty until the server has asked for a second factor. */
export function useSignIn() {
  const [asked, setAsked] = useState(false);
  /** False if a code is needed first. */
  async function signIn(request: Promise<SignIn>): Promise<boolean> {
    try {
      setSession((await request).accessToken);
      return true;
    } catch (error) {
      if (asked || !(error instanceof ApiError && error.code === 'two_factor_code_required')) throw error;
      setAsked(true);
      return false;
    }
  }
  return { signIn, codeField: asked && <CodeField autoFocus /> };
}
