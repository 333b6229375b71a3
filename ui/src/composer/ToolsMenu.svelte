<script lang="ts">
  import { Popover } from 'bits-ui';
  import { ChevronDown, Pencil, Plus, Search, ShieldCheck, Undo, Wrench } from '../shared/icons';
  import { navigation } from '../shared/navigation.svelte';
  import { attempt } from '../shared/toast.svelte';
  import type { Options } from './options.svelte';
  import ToolSources from './ToolSources.svelte';

  const { options, oninstructions }: { options: Options; oninstructions: () => void } = $props();
  let open = $state(false);
  let search = $state('');
  let searchBox = $state<HTMLInputElement>();
  const chosen = $derived(options.value);
  const off = $derived(chosen ? chosen.servers_off.length + chosen.tools_off.length + chosen.handlers_off.length : 0);

  function switchAllOn() {
    attempt(() => options.change(() => ({ servers_off: [], tools_off: [], handlers_off: [] })));
    searchBox?.focus();
  }

  function editInstructions() {
    open = false;
    oninstructions();
  }
</script>

<Popover.Root bind:open onOpenChange={() => (search = '')}>
  <Popover.Trigger class="popup-trigger">
    <Wrench size={14} /><span class="truncate">Tools{off > 0 ? ` · ${off} off` : ''}</span><ChevronDown size={14} />
  </Popover.Trigger>
  <Popover.Portal>
    <Popover.Content
      class="popup wide"
      role="dialog"
      aria-label="Tools"
      side="top"
      align="start"
      sideOffset={6}
      collisionPadding={8}
    >
      <div class="popup-search">
        <Search size={14} />
        <input
          class="bare-input"
          bind:this={searchBox}
          bind:value={search}
          aria-label="Search this chat's tools"
          placeholder="Search this chat's tools"
          spellcheck="false"
        />
        {#if off > 0}
          <button type="button" class="popup-trigger" onclick={switchAllOn}><Undo size={14} />All on</button>
        {/if}
      </div>
      <div class="sources popup-list"><ToolSources {options} {search} /></div>
      <button type="button" class="popup-item" disabled={!chosen} onclick={editInstructions}>
        <Pencil size={15} />Instructions for this chat…
      </button>
      <button type="button" class="popup-item" onclick={() => navigation.openSettings('servers')}>
        <Plus size={15} />Add or manage servers for all chats
      </button>
      <button type="button" class="popup-item" onclick={() => navigation.openSettings('permissions')}>
        <ShieldCheck size={15} />Permissions
      </button>
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>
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
  .sources {
    margin: -4px -4px 4px;
    padding: 6px 14px;
    border-bottom: 1px solid var(--line);
  }

  /* In a narrow window, the model's name needs the room. */
  @media (max-width: 860px) {
    .spare {
      display: none;
    }
  }
</style>
