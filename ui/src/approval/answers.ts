import type { InputRequest } from '../api/bindings';
import { onEvent } from '../api/client';
import { SchemaForm } from '../forms/form.svelte';
import { trackUnsaved } from '../shared/unsaved/unsaved.svelte';

/** By their questions' ids. They outlast a look at another chat. */
const answers = new Map<string, { server: string; form: SchemaForm }>();

trackUnsaved(() =>
  [...answers.values()].flatMap(({ server, form }) => (form.isTouched ? `Your answer to ${server}` : [])),
);
onEvent((event) => {
  if (event.type === 'answered') answers.delete(event.question);
});

/** The form for a server's question, with whatever has been entered so far. */
export function answerForm(question: string, request: InputRequest): SchemaForm {
  const form = answers.get(question)?.form ?? new SchemaForm(request.mode === 'form' ? request.schema : null);
  answers.set(question, { server: request.server, form });
  return form;
}
