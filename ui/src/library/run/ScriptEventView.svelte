<script lang="ts">
  import type { ScriptEvent } from '../../api/bindings';
  import CardFrame from '../../cards/CardFrame.svelte';
  import Clamp from '../../cards/Clamp.svelte';
  import { Bell, LibraryBig } from '../../shared/icons';
  import { navigation } from '../../shared/state/navigation.svelte';
  import HandlerLine from './HandlerLine.svelte';

  const { event }: { event: ScriptEvent } = $props();
</script>

{#if event.event === 'handler'}
  <HandlerLine act={event} />
{:else if event.event === 'notification'}
  <div>
    <CardFrame kind="Notification" icon={Bell} title={event.title}>
      <Clamp><p class="card-text" dir="auto">{event.text}</p></Clamp>
    </CardFrame>
  </div>
{:else if event.event !== 'generation' && event.event !== 'execution'}
  {const name = $derived(event.name)}
  <button type="button" onclick={() => navigation.openScript(name)}>
    <LibraryBig size={15} /><span class="truncate">{name} is in your Library</span>
  </button>
{/if}

<style>
  div {
    margin-block: 4px 10px;
  }

  button {
    display: flex;
    align-items: center;
    gap: 8px;
    max-width: 100%;
    height: 30px;
    margin-inline: -8px;
    padding-inline: 8px;
    border-radius: var(--radius);
    color: var(--accent-text);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  button:hover {
    background: var(--tint);
  }
</style>
