import { useState } from 'react';
import type { PublicForm, Respondent, SubmissionState } from '../../contract/public-forms.js';
import type { PublicRequestedFile } from '../../contract/request-forms.js';
import { client, refresh } from '../lib/anonymous.js';
import { inPlainWords, messageOf } from '../ui/index.js';
import { linkToken, putFile, readHead, sizeProblem } from './send-file.js';
import { useLeaveWarning } from './use-leave-warning.js';
import type { Submission } from './use-submission.js';

interface Answer {
  file?: File;
  progress?: number;
  problem?: string;
}

interface Chosen {
  fieldId: string;
  file: File;
}

const { requestForms: forms } = client;

const announce = ({ fieldId, file }: Chosen) => ({
  fieldId,
  filename: file.name,
  mime: file.type || undefined,
  size: file.size,
});

type Announced = ReturnType<typeof announce>;

const announceWithHead = async (choice: Chosen) => ({ ...announce(choice), head: await readHead(choice.file) });

export const sentName = (state: SubmissionState | null | undefined, fieldId: string): string | undefined =>
  state?.files.find((file) => file.fieldId === fieldId)?.filename;

/** The files chosen for a form, and their sending. The server's word decides which of them have arrived. */
export function useAnswers(form: PublicForm, submission: Submission) {
  const [answers, setAnswers] = useState<Record<string, Answer>>({});
  const [busy, setBusy] = useState(false);
  useLeaveWarning(busy);
  const set = (id: string, answer: Answer) => setAnswers((all) => ({ ...all, [id]: answer }));

  /** Marks the files that the server would refuse, and says whether it would take them all. */
  async function check(
    chosen: Chosen[],
    describe: (choice: Chosen) => Announced | Promise<Announced>,
  ): Promise<boolean> {
    const { refusals } = await forms.checkFiles(linkToken, { files: await Promise.all(chosen.map(describe)) });
    for (const { fieldId, message } of refusals) {
      const problem = inPlainWords(message);
      const file = chosen.find((choice) => choice.fieldId === fieldId)?.file;
      setAnswers((all) => (all[fieldId]?.file === file ? { ...all, [fieldId]: { file, problem } } : all));
    }
    return refusals.length === 0;
  }

  function choose(field: PublicRequestedFile, file: File | undefined): void {
    const problem = file && sizeProblem(file, field.maxBytes);
    set(field.id, problem ? { problem } : { file });
    // No content leaves until the person sends. That checks again, and reports a check that cannot be made.
    if (file && !problem) check([{ fieldId: field.id, file }], announce).catch(() => undefined);
  }

  /** A step whose answer was lost may have been carried out all the same. */
  async function attempt(id: string, step: () => Promise<unknown>, isDone: (state: SubmissionState) => unknown) {
    try {
      await step();
    } catch (error) {
      const state = await submission.reread(id).catch(() => null);
      if (!state || !isDone(state)) throw error;
    }
  }

  async function sendOne(id: string, { fieldId, file }: Chosen): Promise<void> {
    async function upload() {
      const { fileId, uploadUrl } = await forms.startUpload(linkToken, id, announce({ fieldId, file }));
      await putFile(uploadUrl, file, (progress) => set(fieldId, { file, progress }));
      await forms.confirmUpload(linkToken, id, { fileId });
      await submission.note(id, ({ files }) => ({ files: [...files, { fieldId, filename: file.name }] }));
    }
    set(fieldId, { file, progress: 0 });
    try {
      await attempt(id, upload, (state) => sentName(state, fieldId));
      set(fieldId, { file });
    } catch (error) {
      set(fieldId, { file, problem: messageOf(error) });
      throw new Error(`${file.name} could not be sent; see above`, { cause: error });
    }
  }

  async function send(respondent: Respondent): Promise<void> {
    const unsent = form.files.filter(({ id }) => !sentName(submission.query.data, id));
    const missing = unsent.filter(({ id, required }) => required && !answers[id]?.file);
    if (missing.length > 0) throw new Error(`Choose a file for ${missing.map(({ label }) => label).join(', ')}`);
    const chosen = unsent.flatMap(({ id: fieldId }) => {
      const file = answers[fieldId]?.file;
      return file ? [{ fieldId, file }] : [];
    });
    if (chosen.length === 0 && unsent.length === form.files.length) throw new Error('Choose at least one file');
    setBusy(true);
    try {
      if (!(await check(chosen, announceWithHead)))
        throw new Error('Choose other files for those that are marked above');
      const { id, state } = await submission.open(respondent);
      if (state.isFinished) return;
      for (const choice of chosen) if (!sentName(state, choice.fieldId)) await sendOne(id, choice);
      await attempt(
        id,
        () => forms.finishSubmission(linkToken, id),
        ({ isFinished }) => isFinished,
      );
      await submission.note(id, () => ({ isFinished: true }));
    } catch (error) {
      // The form may have closed or changed meanwhile.
      void refresh();
      throw error;
    } finally {
      setBusy(false);
    }
  }

  return { answers, busy, choose, send };
}
