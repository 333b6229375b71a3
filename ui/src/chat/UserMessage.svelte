<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Message } from '../api/bindings';
  import AttachmentChip from '../attachments/AttachmentChip.svelte';
  import { messageText } from './message';
  import UnknownPart from './UnknownPart.svelte';

  const { message, actions }: { message: Message; actions: Snippet } = $props();
  const text = $derived(messageText(message));
  const attachments = $derived(message.parts.filter((part) => part.type === 'attachment'));
</script>

<article aria-label="You">
  {#if attachments.length > 0}
    <ul class="cluster" aria-label="Attachments">
      {#each attachments as attachment, index (index)}<AttachmentChip
          name={attachment.name}
          {attachment}
          large
        />{/each}
    </ul>
  {/if}
  {#if text}<p dir="auto">{text}</p>{/if}
  {#each message.parts as part, index (index)}
    {#if part.type === 'unknown'}<UnknownPart data={part.data} />{/if}
  {/each}
  <footer>{@render actions()}</footer>
</article>

<style>
  article {
    display: flex;
    flex-direction: column;
    align-items: flex-end;
    align-self: flex-end;
    gap: 6px;
    max-width: 85%;
  }

  footer {
    display: flex;
    flex-direction: row-reverse;
    margin-block: -4px -8px;
  }

  article:not(:hover, :focus-within) footer :global(.actions) {
    opacity: 0;
  }

  ul {
    align-items: flex-end;
    justify-content: flex-end;
    gap: 6px;
  }

  p {
    padding: 9px 15px;
    border-radius: var(--radius-xl);
    background: var(--accent-soft);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
