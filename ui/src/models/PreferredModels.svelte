<script lang="ts">
  import { tick } from 'svelte';
  import { request } from '../api/client';
  import Button from '../shared/controls/Button.svelte';
  import IconButton from '../shared/controls/IconButton.svelte';
  import { ArrowDown, ArrowUp, Plus, X } from '../shared/icons';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import ModelSearch from './ModelSearch.svelte';

  const { provider, models }: { provider: string; models: string[] } = $props();
  const task = new Task();
  let actions = $state<HTMLElement>();

  // An edit shows at once, so that a quick second one builds on it.
  let shown = $derived([...new Set(models)]);

  const store = (list: string[] | null) => task.run(() => request('set_preferred_models', { provider, models: list }));

  async function save(edited: string[]) {
    shown = edited;
    if (!(await store(edited))) shown = [...new Set(models)];
  }

  /** A row that moves loses the keyboard, so its button takes it back. */
  function move(model: string, to: number, button: EventTarget | null) {
    if (to < 0 || to >= shown.length) return;
    void save(shown.filter((other) => other !== model).toSpliced(to, 0, model));
    void tick().then(() => button instanceof HTMLElement && button.focus());
  }

  function remove(model: string) {
    void save(shown.filter((other) => other !== model));
    actions?.querySelector('button')?.focus();
  }
</script>

<p class="hint">
  {shown.length > 0
    ? 'With Automatic, Errand tries these in order, and then the other models that the provider lists.'
    : 'With Automatic, Errand tries the models that the provider lists. Add those that you want tried first.'}
</p>
{#if shown.length > 0}
  <ol aria-label="Preference list">
    {#each shown as model, index (model)}
      <li>
        <span class="truncate" title={model}>{model}</span>
        <IconButton
          icon={ArrowUp}
          label="Move {model} up"
          aria-disabled={index === 0}
          onclick={(event: MouseEvent) => move(model, index - 1, event.currentTarget)}
        />
        <IconButton
          icon={ArrowDown}
          label="Move {model} down"
          aria-disabled={index === shown.length - 1}
          onclick={(event: MouseEvent) => move(model, index + 1, event.currentTarget)}
        />
        <IconButton icon={X} label="Remove {model}" onclick={() => remove(model)} />
      </li>
    {/each}
  </ol>
{/if}
<div class="cluster" bind:this={actions}>
  <ModelSearch {provider} except={shown} onchoose={(model: string) => save([...new Set([...shown, model])])}>
    {#snippet trigger(props: Record<string, unknown>)}
      <Button {...props} small icon={Plus}>Add a model</Button>
    {/snippet}
  </ModelSearch>
  <Button small variant="quiet" onclick={() => store(null)}>Restore the default list</Button>
</div>
<TaskProblem {task} />

<style>
  ol {
    padding: 0;
    counter-reset: place;
  }

  li {
    display: flex;
    align-items: center;
    counter-increment: place;
  }

  li::before {
    width: 22px;
    color: var(--muted);
    content: counter(place);
  }

  span {
    flex: 1;
  }

  li :global([aria-disabled='true']) {
    opacity: 0.35;
    cursor: default;
  }
</style>
