<script lang="ts">
  import { katex } from './katex.svelte';
  import { forKatex } from './tex';

  const { tex, display }: { tex: string; display: boolean } = $props();
  const { source, options } = $derived(forKatex(tex, display));

  function draw(element: HTMLElement) {
    element.textContent = tex;
    try {
      katex()?.render(source, element, options);
    } catch (error) {
      element.textContent = tex;
      element.title = error instanceof Error ? error.message : '';
    }
    if (options.displayMode && element.scrollWidth > element.clientWidth) element.tabIndex = 0;
  }
</script>

<span class={{ display: options.displayMode }} dir="ltr" {@attach draw}></span>

<style>
  span :global(.katex) {
    font-size: 1.12em;
  }

  .display {
    display: block;
    overflow: auto hidden;
    padding-block: 0.3em;
    text-align: center;
  }

  .display :global(.katex-display) {
    /* An equation's number overhangs by this much, which would bring a scrollbar. */
    margin: 0 2px;
  }
</style>
