<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ImportedServer, ImportOutcome } from '../../api/bindings';
  import Badge from '../../shared/feedback/Badge.svelte';
  import { Info } from '../../shared/icons';
  import Sentence from '../../shared/text/Sentence.svelte';

  interface Props {
    server: ImportedServer;
    /** In place of its name. */
    heading?: Snippet;
    children?: Snippet;
  }

  const OUTCOMES: Record<ImportOutcome, { label: string; tone?: 'success' | 'warning' | 'danger' }> = {
    new: { label: 'New' },
    added: { label: 'Added', tone: 'success' },
    skipped: { label: 'Name taken', tone: 'warning' },
    failed: { label: "Can't be added", tone: 'danger' },
  };

  const { server, heading, children }: Props = $props();
  const { label, tone } = $derived(OUTCOMES[server.outcome]);
</script>

<div class="entry stack" role="group" aria-label={server.name}>
  <div class="heading">
    {#if heading}{@render heading()}{:else}<h3 class="truncate">{server.name}</h3>{/if}
    <Badge {tone}>{label}</Badge>
  </div>
  {#if server.outcome === 'new' || server.outcome === 'added'}
    <pre>{server.detail}</pre>
  {:else}
    <p><Sentence text={server.detail} /></p>
  {/if}
  {#each server.notes as note, index (index)}
    <p class="note hint"><Info size={14} /><span><Sentence text={note} /></span></p>
  {/each}
  {@render children?.()}
</div>

<style>
  .entry {
    gap: 8px;
    padding: 12px 14px;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .heading {
    display: flex;
    align-items: center;
    gap: 10px;
    font-size: var(--text-md);
  }

  pre {
    color: var(--muted);
    font-size: var(--text-xs);
    white-space: pre-wrap;
  }

  .note {
    display: flex;
    gap: 6px;
  }

  .note :global(svg) {
    margin-top: 3px;
  }
</style>
