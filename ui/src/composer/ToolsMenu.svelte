<script lang="ts">
  import type { DeferredCode } from '../shared/loading/deferred-code';
  import { ChevronDown, Pencil, Wrench } from '../shared/icons';
  import type { Opened } from '../shared/popup/opened';
  import Popup from '../shared/popup/Popup.svelte';
  import type { Options } from './options.svelte';

  const { options, oninstructions }: { options: Options; oninstructions: () => void } = $props();
  const chosen = $derived(options.value);
  const off = $derived(chosen ? chosen.servers_off.length + chosen.tools_off.length + chosen.handlers_off.length : 0);
</script>

<Popup kind="dialog">
  {#snippet trigger(props: Record<string, unknown>)}
    <button type="button" {...props} class="popup-trigger">
      <Wrench size={14} /><span class="truncate">Tools{off > 0 ? ` · ${off} off` : ''}</span><ChevronDown size={14} />
    </button>
  {/snippet}
  {#snippet panel(opened: Opened, { ToolsPanel }: DeferredCode)}
    <ToolsPanel {...opened} {options} {off} {oninstructions} />
  {/snippet}
</Popup>
{#if chosen?.instructions}
  <button
    type="button"
    class="popup-trigger"
    aria-label="Instructions"
    title={chosen.instructions}
    onclick={oninstructions}
  >
    <Pencil size={14} /><span class="spare truncate">Instructions</span>
  </button>
{/if}

<style>
  /* In a narrow window, the model's name needs the room. */
  @media (max-width: 860px) {
    .spare {
      display: none;
    }
  }
</style>
