<script lang="ts">
  import type { Attachment } from '../api/bindings';
  import { encodingHint } from '../cards/encoding';
  import Button from '../shared/controls/Button.svelte';
  import { base64Size, fileSize } from '../shared/text/format';
  import IconButton from '../shared/controls/IconButton.svelte';
  import { FileText, X } from '../shared/icons';
  import Modal from '../shared/dialogs/Modal.svelte';
  import PlainText from '../shared/text/PlainText.svelte';
  import Spinner from '../shared/feedback/Spinner.svelte';
  import { imageUrl } from './files';

  interface Props {
    name: string;
    /** None while it is being read. */
    attachment?: Attachment;
    /** An image is shown by itself, with no name. */
    large?: boolean;
    onremove?: () => void;
  }

  const { name, attachment, large, onremove }: Props = $props();
  let open = $state(false);
  let undrawable = $state(false);
  const picture = $derived(attachment && !undrawable ? imageUrl(attachment) : undefined);
  const isPictureAlone = $derived(large && picture !== undefined);
  const detail = $derived(attachment ? size(attachment) + encodingHint(attachment) : 'Reading…');

  function size({ image, text, mime_type }: Attachment): string {
    if (image !== null) return base64Size(image);
    return fileSize(new Blob([text]).size) + (mime_type.startsWith('text/') ? '' : ' of text');
  }
</script>

<li aria-busy={!attachment}>
  <button
    type="button"
    class={{ whole: isPictureAlone }}
    aria-label="Open {name}{isPictureAlone ? '' : ` ${detail}`}"
    title={name}
    disabled={!attachment}
    onclick={() => (open = true)}
  >
    {#if picture}
      <img src={picture} alt="" draggable="false" decoding="async" onerror={() => (undrawable = true)} />
    {:else}
      <span class="icon-tile">
        {#if attachment}<FileText size={16} />{:else}<Spinner />{/if}
      </span>
    {/if}
    {#if !isPictureAlone}
      <span class="words">
        <span class="truncate" dir="auto">{name}</span>
        <span class="size">{detail}</span>
      </span>
    {/if}
  </button>
  {#if onremove}<IconButton icon={X} label="Remove {name}" onclick={onremove} />{/if}
</li>

{#if open && attachment}
  <Modal title={name} wide onclose={() => (open = false)}>
    {#if picture}
      <img class="enlarged" src={picture} alt={name} />
    {:else if attachment.image === null}
      <div class="text stack"><PlainText text={attachment.text} label="Text of {name}" /></div>
    {:else}
      <p class="hint">This image can't be shown. It may be damaged.</p>
    {/if}
    {#snippet buttons()}<Button onclick={() => (open = false)}>Close</Button>{/snippet}
  </Modal>
{/if}

<style>
  li {
    display: flex;
    align-items: center;
    max-width: 240px;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--panel);
  }

  li > :global(.icon-button) {
    margin-inline: -4px 4px;
  }

  button {
    display: flex;
    align-items: center;
    gap: 8px;
    min-width: 0;
    padding: 5px 10px 5px 5px;
    border-radius: inherit;
  }

  button img {
    flex: none;
    width: 34px;
    height: 34px;
    border-radius: var(--radius);
    object-fit: cover;
  }

  .whole {
    padding: 0;
    cursor: zoom-in;
  }

  .whole img {
    width: auto;
    min-width: 60px;
    max-width: 238px;
    height: 120px;
    border-radius: calc(var(--radius-lg) - 1px);
  }

  .words {
    display: grid;
    font-size: var(--text-sm);
    line-height: 1.3;
  }

  .size {
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .enlarged {
    display: block;
    max-width: 100%;
    max-height: calc(100vh - 140px);
    margin-inline: auto;
    border-radius: var(--radius);
  }

  .text :global(.well) {
    max-height: calc(100vh - 190px);
  }
</style>
