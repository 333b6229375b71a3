<script lang="ts">
  import { Dialog } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';
  import Notice from './Notice.svelte';
  import { Task } from './task.svelte';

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

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void task.run(async () => {
      await onsubmit();
      onclose();
    });
  }
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <div class="scrim"></div>
    <!-- A stray click must not throw away what was typed. -->
    <Dialog.Content interactOutsideBehavior={children ? 'ignore' : 'close'}>
      {#snippet child({ props })}
        <div {...props} class="dialog">
          <form onsubmit={submit}>
            <header>
              <Dialog.Title level={2}>{title}</Dialog.Title>
              {#if description}<Dialog.Description class="hint">{description}</Dialog.Description>{/if}
            </header>
            {#if children}<div class="fields stack">{@render children()}</div>{/if}
            <footer class="stack">
              <!-- The next step is the dialog's own button: any other would lead away from what was typed. -->
              {#if task.problem}<Notice tone="danger" title={task.problem.message} detail={task.problem.fix} />{/if}
              <div class="cluster">
                <Button onclick={onclose}>Cancel</Button>
                <Button type="submit" variant={destructive ? 'danger' : 'primary'} busy={task.busy}>{action}</Button>
              </div>
            </footer>
          </form>
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .dialog {
    position: fixed;
    inset: 0;
    z-index: 20;
    width: min(500px, 100vw - 32px);
    height: fit-content;
    margin: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius-xl);
    background: var(--raised);
    box-shadow: var(--shadow-popup);
  }

  form {
    display: flex;
    flex-direction: column;
    max-height: calc(100vh - 16px);
  }

  header {
    display: grid;
    gap: 4px;
    padding: 16px 20px 6px;
    overflow-wrap: anywhere;
  }

  header :global([role='heading']) {
    font-size: 16px;
    font-weight: 600;
  }

  .fields {
    gap: 10px;
    padding: 4px 20px;
    overflow-y: auto;
  }

  footer {
    padding: 12px 20px 16px;
  }

  .cluster {
    justify-content: flex-end;
  }
</style>
