<script lang="ts">
  import type { Suggestion } from '../api/bindings';
  import { request } from '../api/client';
  import { getCommands } from '../commands/commands.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { Compass, KeyRound } from '../shared/icons';
  import Loaded from '../shared/loading/Loaded.svelte';
  import Logo from '../shared/icons/Logo.svelte';
  import { navigation } from '../shared/state/navigation.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { toolIcon } from '../tools/describe';

  const { hasModel, onchoose }: { hasModel: boolean; onchoose: (text: string) => void } = $props();
  const suggestions = keepFresh(new Resource(() => request('list_suggestions')), 'settings_changed');
  const commands = getCommands();
  let online = $state(true);
</script>

<svelte:window bind:online />

<div class="new-chat column">
  <Logo size={56} />
  <h2>What needs doing?</h2>
  <p>
    {hasModel
      ? 'Errand uses tools to get it done, and asks before it changes anything.'
      : 'Plain requests like these work right now, with no model and no key.'}
  </p>
  <Loaded resource={suggestions} what="ideas">
    {#snippet children(all: Suggestion[])}
      <ul class="ideas" aria-label="Ideas">
        {#each all.filter(({ needs_network }) => online || !needs_network) as { text, tool } (text)}
          {const ToolIcon = $derived(toolIcon({ name: tool, server: null }))}
          <li><button type="button" onclick={() => onchoose(text)}><ToolIcon />{text}</button></li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
  <div class="cluster">
    {#if !hasModel}
      <Button variant="quiet" icon={KeyRound} onclick={() => navigation.openSettings('model')}>Set up a model</Button>
    {/if}
    <Button variant="quiet" icon={Compass} onclick={() => commands.run('tour')}>Take the tour</Button>
  </div>
</div>

<style>
  .new-chat {
    display: grid;
    flex: 1;
    place-content: safe center;
    justify-items: center;
    min-height: 0;
    padding-bottom: 4vh;
    overflow-y: auto;
    text-align: center;
  }

  h2 {
    margin-top: 12px;
    font-size: var(--text-xl);
    letter-spacing: -0.015em;
  }

  p {
    max-width: 480px;
    margin-block: 6px 22px;
    color: var(--muted);
  }

  .ideas {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 8px;

    margin-bottom: 12px;
  }

  button {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 7px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    font-size: var(--text-sm);
    transition: background-color var(--quick);
  }

  button:hover {
    background: var(--tint);
  }

  button :global(svg) {
    color: var(--accent-text);
  }

  /* The logo gives way to the ideas. */
  @media (max-height: 600px) {
    .new-chat > :global(:first-child) {
      display: none;
    }
  }
</style>
