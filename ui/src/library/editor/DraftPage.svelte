<script lang="ts">
  import type { ScriptView } from '../../api/bindings';
  import Page from '../../settings/Page.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import Notice from '../../shared/feedback/Notice.svelte';
  import { Task } from '../../shared/loading/task.svelte';
  import TaskProblem from '../../shared/feedback/TaskProblem.svelte';
  import { confirmDiscard } from '../../shared/unsaved/unsaved.svelte';
  import Findings from '../review/Findings.svelte';
  import ReviewPrompt from '../review/ReviewPrompt.svelte';
  import { drafts, type Draft } from './drafts.svelte';
  import ScriptFields from './ScriptFields.svelte';

  const { draft, saved }: { draft: Draft; saved: ScriptView[] } = $props();
  const { form, origin, review } = $derived(draft);
  const task = new Task();

  const name = $derived(form.name.trim());
  const displaces = $derived(
    name !== origin && saved.some((view) => view.name === name && view.script?.kind === form.kind),
  );

  function discard() {
    const closing = draft;
    confirmDiscard(closing.isTouched, () => drafts.close(closing));
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!task.busy) void task.run(() => draft.submit());
  }
</script>

{#snippet nameNotice()}
  {#if displaces}
    <Notice tone="warning" title="You have a {form.kind} named {name}." detail="This would become its next version." />
  {:else if origin !== undefined && name !== origin}
    <Notice tone="info" title="Under a new name, it is kept beside {origin}." />
  {/if}
{/snippet}

{#if review && !draft.isEditing}
  <Page title="Review" description="Nothing is kept until you accept it, and any later change needs a new review.">
    {@render nameNotice()}
    <ReviewPrompt
      {review}
      onaccept={(unasked: boolean) => drafts.keep(draft, review, unasked)}
      ondecline={discard}
      onedit={() => (draft.isEditing = true)}
    />
  </Page>
{:else}
  <Page
    title={origin === undefined ? `New ${form.kind}` : `Edit ${origin}`}
    description="You can give it a trial run in the review, before it is kept."
  >
    <form class="stack" aria-label="Script" onsubmit={submit}>
      <ScriptFields {draft} />
      {@render nameNotice()}
      <footer class="stack">
        <div class="faults stack">
          <Findings findings={review?.findings ?? []} />
          <TaskProblem {task} />
        </div>
        <div class="cluster">
          <Button type="submit" variant="primary" aria-busy={task.busy}>Review</Button>
          <Button onclick={discard}>Cancel</Button>
        </div>
      </footer>
    </form>
  </Page>
{/if}

<style>
  footer {
    position: sticky;
    bottom: 0;
    gap: 10px;
    margin: 0 -4px -32px;
    padding: 12px 4px;
    border-top: 1px solid var(--line);
    background: var(--page);
  }

  .faults {
    gap: 6px;
    max-height: 30vh;
    overflow-y: auto;
  }

  .faults:not(:has(:global(*))) {
    display: none;
  }

  /* What the keyboard reaches must not lie under the footer. */
  form :global(*) {
    scroll-margin-bottom: 80px;
  }
</style>
