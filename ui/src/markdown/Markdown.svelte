<script lang="ts">
  import { untrack } from 'svelte';
  import type { FilePlace } from '../preview/place';
  import { BlockParser } from './blocks';
  import CodeBlock from './CodeBlock.svelte';
  import HtmlBlock from './HtmlBlock.svelte';

  interface Props {
    text: string;
    streaming?: boolean;
    /** Follows a link to a file. Without it such a link is plain text, as it must be in a page or a document. */
    onfile?: (place: FilePlace) => void;
  }

  const { text, streaming = false, onfile }: Props = $props();

  const parser = new BlockParser();
  let framed = $state(untrack(() => text));
  const blocks = $derived(parser.parse(streaming ? framed : text, streaming));

  // However many pieces arrive, a stream is drawn once a frame.
  $effect(() => {
    if (!streaming || text === framed) return;
    const frame = requestAnimationFrame(() => (framed = text));
    return () => cancelAnimationFrame(frame);
  });
</script>

<div class="markdown">
  {#each blocks as block, index (index)}
    {#if block.type === 'code'}
      <CodeBlock code={block.code} language={block.language} />
    {:else}
      <HtmlBlock html={block.html} {onfile} />
    {/if}
  {/each}
</div>

<style>
  .markdown {
    /* KaTeX would number equations through all the messages that are drawn. */
    counter-reset: katexEqnNo;
    line-height: 1.65;
    overflow-wrap: anywhere;
  }

  .markdown > :global(* + *) {
    margin-top: 0.75em;
  }
</style>
