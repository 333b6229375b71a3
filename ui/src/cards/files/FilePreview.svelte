<script lang="ts">
  import { csvParseRows, tsvParseRows } from 'd3-dsv';
  import CodeBlock from '../../markdown/CodeBlock.svelte';
  import Markdown from '../../markdown/Markdown.svelte';
  import DataTable from './DataTable.svelte';

  const { name, text }: { name: string; text: string } = $props();
  const extension = $derived(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? 'txt');
</script>

{#if extension === 'md' || extension === 'markdown'}
  <div class="prose"><Markdown {text} /></div>
{:else if extension === 'csv'}
  <DataTable rows={csvParseRows(text)} />
{:else if extension === 'tsv'}
  <DataTable rows={tsvParseRows(text)} />
{:else if ['txt', 'text', 'log', 'rst'].includes(extension)}
  <p class="card-text" dir="auto">{text}</p>
{:else}
  <div class="code"><CodeBlock code={text} language={extension} /></div>
{/if}

<style>
  .prose {
    padding: 12px 16px;
  }

  .code > :global(figure) {
    border: 0;
    border-radius: 0;
  }
</style>
