import { useState } from 'react';
import type { PublicForm, Respondent } from '../../contract/public-forms.js';
import type { PublicRequestedFile } from '../../contract/request-forms.js';
import { client, refresh } from '../lib/anonymous.js';
import { explainToSender, linkToken, putFile, sizeProblem } from './send-file.js';

export interface Answer {
  file?: File;
  progress?: number;
  sent?: boolean;
  problem?: string;
}

const forms = client.requestForms;

/** The files chosen for a form, and their sending. After a failure, sending again skips those that arrived. */
export function useAnswers(form: PublicForm) {
  const [answers, setAnswers] = useState<Record<string, Answer>>({});
  const [submissionId, setSubmissionId] = useState<string>();
  const [busy, setBusy] = useState(false);
  const set = (id: string, answer: Answer) => setAnswers((all) => ({ ...all, [id]: answer }));

  function choose(field: PublicRequestedFile, file: File | undefined): void {
    const problem = file && sizeProblem(file, field.maxBytes);
    set(field.id, problem ? { problem } : { file });
  }

  async function sendOne(id: string, fieldId: string, file: File): Promise<void> {
    set(fieldId, { file, progress: 0 });
    try {
      const upload = { fieldId, filename: file.name, mime: file.type || undefined, size: file.size };
      const { fileId, uploadUrl } = await forms.startUpload(linkToken, id, upload);
      await putFile(uploadUrl, file, (progress) => set(fieldId, { file, progress }));
      await forms.confirmUpload(linkToken, id, { fileId });
      set(fieldId, { file, sent: true });
    } catch (error) {
      set(fieldId, { file, problem: explainToSender(error) });
      throw new Error(`${file.name} could not be sent; see above`, { cause: error });
    }
  }

  async function send(respondent: Respondent): Promise<void> {
    const missing = form.files.filter(({ id, required }) => required && !answers[id]?.file);
    if (missing.length > 0) throw new Error(`Choose a file for ${missing.map(({ label }) => label).join(', ')}`);
    if (!Object.values(answers).some(({ file }) => file)) throw new Error('Choose at least one file');
    setBusy(true);
    try {
      const id = submissionId ?? (await forms.startSubmission(linkToken, respondent)).id;
      setSubmissionId(id);
      for (const field of form.files) {
        const { file, sent } = answers[field.id] ?? {};
        if (file && !sent) await sendOne(id, field.id, file);
      }
      await forms.finishSubmission(linkToken, id);
    } catch (error) {
      // The form may have closed meanwhile.
      void refresh();
      throw error;
    } finally {
      setBusy(false);
    }
  }

  return { answers, busy, hasStarted: submissionId !== undefined, choose, send };
}
