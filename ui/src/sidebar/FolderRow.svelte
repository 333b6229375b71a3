<script lang="ts">
  import type { Action } from '../shared/popup/action';
  import { Folder, FolderOpen } from '../shared/icons';
  import MenuRow from './MenuRow.svelte';

  interface Props {
    name: string;
    contents: string;
    isOpen: boolean;
    actions: Action[];
    ontoggle: () => void;
  }

  const { name, contents, isOpen, actions, ontoggle }: Props = $props();
  const Glyph = $derived(isOpen ? FolderOpen : Folder);
</script>

<MenuRow name="folder {name}" {actions}>
  <button type="button" aria-expanded={isOpen} title={name} onclick={ontoggle}>
    <Glyph size={15} />
    <span class="truncate" dir="auto">{name}</span>
    <span class="total">{contents}</span>
  </button>
</MenuRow>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 8px;
    width: 100%;
    padding: 6px calc(10px + var(--menu-room, 0px)) 6px 10px;
    border-radius: inherit;
    font-size: 13.5px;
  }

  .total {
    flex: none;
    margin-left: auto;
    color: var(--muted);
    font-size: var(--text-xs);
  }
</style>
