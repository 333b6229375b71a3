<script lang="ts">
  import { katex } from './katex.svelte';

  /** No rule or space may be larger, so that a formula can't cover the window. */
  const MAX_SIZE_EM = 20;

  const { tex, display }: { tex: string; display: boolean } = $props();

  function draw(element: HTMLElement) {
    element.textContent = tex;
    try {
      katex()?.render(tex, element, { displayMode: display, maxSize: MAX_SIZE_EM, strict: false, trust: false });
    } catch (error) {
      element.textContent = tex;
      element.title = error instanceof Error ? error.message : '';
    }
    if (display && element.scrollWidth > element.clientWidth) element.tabIndex = 0;
  }
</script>

<span class={{ display }} dir="ltr" {@attach draw}></span>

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
    margin: 0;
  }
</style>
