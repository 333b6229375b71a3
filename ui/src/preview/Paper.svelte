<script lang="ts">
  import DocumentText from './DocumentText.svelte';

  const { text, isMarkdown }: { text: string; isMarkdown?: boolean } = $props();
</script>

<div><DocumentText {text} {isMarkdown} /></div>

<style>
  div {
    width: 100%;
    max-width: var(--column);
    margin-inline: auto;
    padding: 24px clamp(16px, 6%, 48px);
    border: 1px solid var(--line);
    border-radius: 3px;
    background: var(--raised);
    box-shadow: var(--shadow-soft);
    font: var(--text-md) / 1.5 var(--font);
    white-space: normal;
  }
</style>
