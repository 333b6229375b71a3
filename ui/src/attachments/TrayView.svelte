<script lang="ts">
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import AttachmentChip from './AttachmentChip.svelte';
  import type { Tray } from './tray.svelte';

  /** `onleave` is told when the button that had the keyboard goes away. */
  const { tray, onleave }: { tray: Tray; onleave: () => void } = $props();
</script>

<div class="tray stack">
  {#each tray.refusals as refusal (refusal)}
    <ProblemNotice
      problem={refusal.problem}
      onretry={refusal.retry}
      ondismiss={() => {
        tray.dismiss([refusal]);
        onleave();
      }}
    />
  {/each}
  {#if tray.items.length > 0}
    <ul class="cluster" aria-label="To be attached">
      {#each tray.items as item (item)}
        <AttachmentChip
          name={item.name}
          attachment={item.attachment}
          onremove={() => {
            tray.remove([item]);
            onleave();
          }}
        />
      {/each}
    </ul>
  {/if}
</div>

<style>
  .tray {
    gap: 6px;
    max-height: 36vh;
    padding: 10px 10px 2px;
    overflow-y: auto;
  }

  ul {
    gap: 6px;
  }
</style>
