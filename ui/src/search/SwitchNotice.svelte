<script lang="ts">
  import Button from '../shared/controls/Button.svelte';
  import { Undo } from '../shared/icons';
  import Notice from '../shared/feedback/Notice.svelte';
  import { keepClear } from '../shared/feedback/toast.svelte';

  const { onback, ondismiss }: { onback: () => void; ondismiss: () => void } = $props();
</script>

<div class="column" {@attach keepClear}>
  <Notice
    tone="info"
    title="Switched to another version of this chat to show the match."
    detail="New messages will continue this version."
    {ondismiss}
  >
    {#snippet actions()}<Button small icon={Undo} onclick={onback}>Switch back</Button>{/snippet}
  </Notice>
</div>

<style>
  div {
    padding-block: 8px;
  }
</style>
