<script lang="ts">
  import type { Snippet } from 'svelte';
  import { openLink } from '../text/links';

  const { url, children }: { url: string; children: Snippet } = $props();
</script>

<!-- With no `href`, no click, drag or menu can make the window itself go there. -->
<button type="button" role="link" title={url} onclick={() => openLink(url)}>{@render children()}</button>

<style>
  button {
    max-width: 100%;
    border-radius: 2px;
    color: var(--link, var(--accent-text));
    overflow-wrap: anywhere;
    text-decoration: var(--link-line, underline);
    text-underline-offset: 2px;
  }

  button:hover {
    color: var(--accent-text);
    text-decoration: underline;
  }
</style>
