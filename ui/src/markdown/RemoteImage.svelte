<script lang="ts">
  import { request } from '../api/client';
  import Button from '../shared/controls/Button.svelte';
  import { Image } from '../shared/icons';
  import { openLink, siteName } from '../shared/text/links';
  import { Task } from '../shared/loading/task.svelte';

  const { url, description }: { url: string; description: string } = $props();
  const task = new Task();
  let data = $state<string>();
  let isBroken = $state(false);
  const trouble = $derived(isBroken ? "The image can't be shown." : task.problem?.message);

  async function load() {
    data = await request('load_image', { url });
    isBroken = false;
  }
</script>

{#if data && !isBroken}
  <img src={data} alt={description || 'Untitled'} onerror={() => (isBroken = true)} />
{:else}
  <span class="offer" title={url}>
    <Image size={16} />
    <span class="words">
      <span dir="auto">{description || 'Image'}</span>
      <span class="hint" role={trouble ? 'alert' : undefined}>{trouble ?? siteName(url).slice(0, 80)}</span>
    </span>
    <Button small busy={task.busy} onclick={() => task.run(load)}>{trouble ? 'Retry' : 'Load image'}</Button>
    {#if trouble}<Button small onclick={() => openLink(url)}>Open in browser</Button>{/if}
  </span>
{/if}

<style>
  img {
    max-width: 100%;
    max-height: 70vh;
    border-radius: var(--radius);
    vertical-align: bottom;
  }

  .offer {
    display: inline-flex;
    align-items: center;
    gap: 10px;
    max-width: 100%;
    margin-block: 2px;
    padding: 8px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--panel);
    color: var(--text);
    font-size: var(--text-sm);
    line-height: 1.35;
    vertical-align: middle;
  }

  .words {
    display: grid;
  }
</style>
