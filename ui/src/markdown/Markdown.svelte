<script lang="ts">
  import { BlockParser } from './blocks';
  import CodeBlock from './CodeBlock.svelte';
  import HtmlBlock from './HtmlBlock.svelte';

  const { text, streaming = false }: { text: string; streaming?: boolean } = $props();

  const parser = new BlockParser();
  const blocks = $derived(parser.parse(text, streaming));
</script>

<div class="markdown">
  {#each blocks as block, index (index)}
    {#if block.type === 'code'}
      <CodeBlock code={block.code} language={block.language} />
    {:else}
      <HtmlBlock html={block.html} />
    {/if}
  {/each}
</div>

<style>
  .markdown {
    line-height: 1.65;
    overflow-wrap: anywhere;
  }

  .markdown > :global(* + *) {
    margin-top: 0.75em;
  }
</style>
