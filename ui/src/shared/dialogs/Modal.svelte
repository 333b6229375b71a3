<script lang="ts">
  import { Dialog } from 'bits-ui';
  import { onMount, type Snippet } from 'svelte';
  import type { Problem } from '../../api/bindings';
  import Notice from '../feedback/Notice.svelte';
  import Overlay from './Overlay.svelte';
  import { TypedFields } from '../unsaved/typed-fields';
  import { confirmDiscard, trackUnsaved } from '../unsaved/unsaved.svelte';

  interface Props {
    title: string;
    description?: string;
    wide?: boolean;
    problem?: Problem | null;
    /** Makes the whole dialog a form, which asks before Escape throws away what was typed. */
    onsubmit?: () => unknown;
    /** What was typed has been stored, though the dialog is still open. */
    isSaved?: boolean;
    onclose: () => void;
    children?: Snippet;
    buttons: Snippet;
  }

  const { title, description, wide, problem, onsubmit, isSaved, onclose, children, buttons }: Props = $props();
  const fields = new TypedFields();
  const isUnsaved = () => onsubmit !== undefined && !isSaved && fields.isTouched;

  onMount(() => trackUnsaved(() => (isUnsaved() ? [title] : [])));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onsubmit?.();
  }
</script>

<!-- A stray click must not throw away what was typed. -->
<Overlay ignoresOutsideClicks={children !== undefined} onclose={() => confirmDiscard(isUnsaved(), onclose)}>
  {#snippet dialog(props: Record<string, unknown>)}
    <div {...props} class={['overlay dialog', { wide }]}>
      <svelte:element
        this={onsubmit ? 'form' : 'div'}
        class="frame"
        onsubmit={submit}
        onbeforeinput={fields.onbeforeinput}
      >
        <header>
          <Dialog.Title level={2}>{title}</Dialog.Title>
          {#if description}<Dialog.Description class="hint">{description}</Dialog.Description>{/if}
        </header>
        {#if children}<div class="fields stack">{@render children()}</div>{/if}
        <footer class="stack">
          <!-- The next step is the dialog's own button: any other would lead away from what was typed. -->
          {#if problem}<Notice tone="danger" title={problem.message} detail={problem.fix} />{/if}
          <div class="cluster">{@render buttons()}</div>
        </footer>
      </svelte:element>
    </div>
  {/snippet}
</Overlay>

<style>
  .dialog {
    inset: 0;
    width: min(500px, 100vw - 32px);
    height: fit-content;
    margin: auto;
  }

  .wide {
    width: min(640px, 100vw - 32px);
  }

  .frame {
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
    position: relative;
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
