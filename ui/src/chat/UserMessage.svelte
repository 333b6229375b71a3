<script lang="ts">
  import type { Message } from '../api/bindings';
  import { messageText } from './message';

  const { message }: { message: Message } = $props();
</script>

<article aria-label="You" dir="auto">{messageText(message)}</article>

<style>
  article {
    align-self: flex-end;
    max-width: 85%;
    padding: 9px 15px;
    border-radius: var(--radius-xl);
    background: var(--accent-soft);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
