<script lang="ts">
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import { FoldVertical } from '../shared/icons';

  const { text }: { text: string } = $props();
</script>

<div class="divider">
  <Disclosure>
    {#snippet summary()}<FoldVertical size={15} />Older messages were summarised{/snippet}
    <p class="hint">From here on, the model gets this summary in their place. Your history is kept whole.</p>
    <p class="text" dir="auto">{text.trim()}</p>
  </Disclosure>
</div>

<style>
  .divider {
    margin-block: 8px;
    border-top: 1px dashed var(--line-strong);
    padding-top: 4px;
  }

  .text {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
