<script lang="ts">
  import Button from '../shared/Button.svelte';
  import { Calculator, Clock, FilePlus, FolderOpen, KeyRound } from '../shared/icons';
  import Logo from '../shared/Logo.svelte';
  import { navigation } from '../shared/navigation.svelte';

  const IDEAS = [
    { icon: FilePlus, text: 'Write a packing list to a file' },
    { icon: FolderOpen, text: 'What is in my workspace?' },
    { icon: Clock, text: 'What time is it in Tokyo?' },
    { icon: Calculator, text: 'Split 184.50 among six people' },
  ];

  const { hasModel, onchoose }: { hasModel: boolean; onchoose: (text: string) => void } = $props();
</script>

<div class="new-chat column">
  <Logo size={56} />
  {#if hasModel}
    <h2>What needs doing?</h2>
    <p>Errand uses tools to get it done, and asks before it changes anything.</p>
    <ul class="ideas" aria-label="Ideas">
      {#each IDEAS as idea (idea.text)}
        <li><button type="button" onclick={() => onchoose(idea.text)}><idea.icon />{idea.text}</button></li>
      {/each}
    </ul>
  {:else}
    <h2>Errand does more with a model</h2>
    <p>Add a key, or the address of your own model server. Until then, try a plain request such as “time in Tokyo”.</p>
    <Button variant="primary" icon={KeyRound} onclick={() => navigation.openSettings('model')}>Set up a model</Button>
  {/if}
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
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 8px;
  }

  button {
    display: flex;
    align-items: center;
    gap: 8px;
    width: 100%;
    height: 100%;
    padding: 9px 12px;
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
</style>
