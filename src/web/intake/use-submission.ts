import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Respondent, SubmissionState } from '../../contract/public-forms.js';
import { ApiError } from '../../sdk/index.js';
import { client } from '../lib/anonymous.js';
import { queryClient } from '../lib/queries.js';
import { persistedStore } from '../lib/storage.js';
import { linkToken } from './send-file.js';

const { requestForms: forms } = client;

/** Null if there is no such submission. */
const readState = async (id: string): Promise<SubmissionState | null> =>
  id === ''
    ? null
    : forms.getSubmission(linkToken, id).catch((error) => {
        if (error instanceof ApiError && error.status === 404) return null;
        throw error;
      });

const keyOf = (id: string) => ['submission', id];

/** This browser's submission to a form, and what the server has of it. It outlasts a reload and a closed tab. */
export function useSubmission(formId: string) {
  const [stored] = useState(() => persistedStore<string>(`submission.${formId}`, ''));
  const id = stored.use();
  const query = useQuery({ queryKey: keyOf(id), queryFn: () => readState(id), initialData: id ? undefined : null });

  async function reread(known: string): Promise<SubmissionState | null> {
    await queryClient.cancelQueries({ queryKey: keyOf(known) });
    const state = await readState(known);
    queryClient.setQueryData(keyOf(known), state);
    return state;
  }

  /** Records a step that the server has confirmed. */
  async function note(known: string, change: (state: SubmissionState) => Partial<SubmissionState>): Promise<void> {
    await queryClient.cancelQueries({ queryKey: keyOf(known) });
    queryClient.setQueryData<SubmissionState>(keyOf(known), (state) => state && { ...state, ...change(state) });
  }

  /** Goes on with the submission, or starts one. */
  async function open({ name = null, email = null }: Respondent): Promise<{ id: string; state: SubmissionState }> {
    const earlier = await reread(id);
    if (earlier) return { id, state: earlier };
    const started = await forms.startSubmission(linkToken, { name, email });
    const state = { name, email, isFinished: false, files: [] };
    queryClient.setQueryData(keyOf(started.id), state);
    stored.set(started.id);
    return { id: started.id, state };
  }

  return { query, open, reread, note, forget: () => stored.set('') };
}

export type Submission = ReturnType<typeof useSubmission>;
