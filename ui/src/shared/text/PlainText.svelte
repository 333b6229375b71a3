<script lang="ts">
  import Button from '../controls/Button.svelte';

  /** Laying out megabytes would freeze the window, so the rest waits for a click. */
  const FIRST_CHARACTERS = 20_000;

  const { text, label }: { text: string; label: string } = $props();
  let whole = $state(false);
  const clipped = $derived(!whole && text.length > FIRST_CHARACTERS);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what has focus) -->
<pre class="well" role="group" aria-label={label} tabindex="0">{clipped ? text.slice(0, FIRST_CHARACTERS) : text}</pre>
{#if clipped}
  <div><Button small onclick={() => (whole = true)}>Show all {text.length.toLocaleString()} characters</Button></div>
{/if}

<style>
  pre {
    padding: 8px 12px;
  }
</style>
