import type { Review, Script } from '../../api/bindings';
import { request } from '../../api/client';
import { navigation } from '../../shared/state/navigation.svelte';
import { trackUnsaved } from '../../shared/unsaved/unsaved.svelte';
import { fromForm, toForm, type ScriptForm } from './form';

/** A script on its way into the Library: it is edited, reviewed, and only then kept. */
export class Draft {
  readonly form: ScriptForm;
  /** The latest review, whose findings the editor goes on showing. */
  review = $state.raw<Review>();
  isEditing = $state(true);
  readonly #untouched: string;

  /** `origin` names the saved script that it is a version of. */
  constructor(
    readonly id: number,
    script: Script,
    readonly origin?: string,
  ) {
    this.form = $state(toForm(script));
    this.#untouched = JSON.stringify(toForm(script));
  }

  get title(): string {
    return this.form.name.trim() || 'Unnamed';
  }

  get isTouched(): boolean {
    return JSON.stringify(this.form) !== this.#untouched;
  }

  /** One with errors stays in the editor, where they can be mended. */
  async submit(): Promise<void> {
    this.review = undefined;
    this.review = await request('review_script', { script: fromForm(this.form) });
    this.isEditing = this.review.findings.some(({ is_error }) => is_error);
  }
}

/** They outlive the Library's screen, so that a look at a chat loses no typing. */
class Drafts {
  all = $state.raw<Draft[]>([]);
  #lastId = 0;

  /** Goes on with the edit of `origin` that is under way, if there is one. */
  edit(script: Script, origin?: string): void {
    const begun = this.all.find((draft) => origin !== undefined && draft.origin === origin && draft.isTouched);
    this.#open(begun ?? new Draft(++this.#lastId, script, origin));
  }

  async review(script: Script, origin?: string): Promise<void> {
    const draft = new Draft(++this.#lastId, script, origin);
    draft.review = await request('review_script', { script });
    draft.isEditing = false;
    this.#open(draft);
  }

  async keep(draft: Draft, { script, hash }: Review, unasked: boolean): Promise<void> {
    await request('keep_script', { script, hash, unasked });
    this.close(draft, script.name);
  }

  close(draft: Draft, next = draft.origin): void {
    const place = navigation.libraryPlace;
    if (place?.page === 'draft' && place.id === draft.id) {
      navigation.openLibrary(next === undefined ? { page: 'scripts' } : { page: 'script', name: next });
    }
    this.all = this.all.filter((other) => other !== draft);
  }

  dropUntouched(except?: Draft): void {
    this.all = this.all.filter((draft) => draft === except || draft.isTouched);
  }

  #open(draft: Draft) {
    if (!this.all.includes(draft)) this.all = [...this.all, draft];
    navigation.openLibrary({ page: 'draft', id: draft.id });
  }
}

export const drafts = new Drafts();
trackUnsaved(() => drafts.all.flatMap(({ title, isTouched }) => (isTouched ? `The script ${title}` : [])));
