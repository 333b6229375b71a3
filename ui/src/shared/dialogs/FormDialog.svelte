<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../controls/Button.svelte';
  import Modal from './Modal.svelte';
  import { Task } from '../loading/task.svelte';

  interface Props {
    title: string;
    description?: string;
    /** The label of the button that submits. */
    action: string;
    destructive?: boolean;
    /** The dialog closes when this succeeds, and shows the problem when it fails. */
    onsubmit: () => Promise<unknown>;
    onclose: () => void;
    children?: Snippet;
  }

  const { title, description, action, destructive, onsubmit, onclose, children }: Props = $props();
  const task = new Task();

  function submit() {
    void task.run(async () => {
      await onsubmit();
      onclose();
    });
  }
</script>

<Modal {title} {description} problem={task.problem} onsubmit={submit} {onclose} {children}>
  {#snippet buttons()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" variant={destructive ? 'danger' : 'primary'} busy={task.busy}>{action}</Button>
  {/snippet}
</Modal>
