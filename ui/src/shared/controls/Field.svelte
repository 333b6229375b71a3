<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLInputAttributes } from 'svelte/elements';

  interface Props extends Pick<HTMLInputAttributes, 'type' | 'placeholder' | 'required' | 'disabled'> {
    label: string;
    value: string;
    hint?: string;
    /** Makes it a text area of this height. */
    rows?: number;
    /** Buttons beside the input. */
    children?: Snippet;
  }

  let { label, value = $bindable(), hint, rows, type, children, ...rest }: Props = $props();

  const id = $props.id();
  const attributes = $derived({
    ...rest,
    id,
    spellcheck: false,
    autocomplete: 'off' as const,
    autocapitalize: 'off' as const,
    'aria-describedby': hint && `${id}-hint`,
  });
</script>

<div class="field">
  <label for={id}>{label}</label>
  <div class="control">
    {#if rows}
      <textarea class="input" {...attributes} {rows} bind:value></textarea>
    {:else}
      <input class="input" {...attributes} {type} bind:value />
    {/if}
    {@render children?.()}
  </div>
  {#if hint}<p id="{id}-hint" class="hint">{hint}</p>{/if}
</div>

<style>
  .field {
    display: grid;
    gap: 5px;
  }

  label {
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .control {
    display: flex;
    gap: 8px;
    min-width: 0;
  }

  textarea {
    font: var(--text-sm) / 1.6 var(--font-mono);
    resize: vertical;
  }
</style>
