<script lang="ts">
  import type { PageCard } from '../../api/bindings';
  import Button from '../../shared/controls/Button.svelte';
  import { ExternalLink, Globe } from '../../shared/icons';
  import { openLink, siteName } from '../../shared/text/links';
  import CardFrame from '../CardFrame.svelte';
  import Clamp from '../Clamp.svelte';
  import { encodingHint } from '../encoding';

  const { card }: { card: PageCard } = $props();
</script>

<CardFrame
  kind="Page"
  icon={Globe}
  title={card.title ?? card.url}
  subtitle="{siteName(card.url)}{card.next_offset === null ? '' : ' · only a part is shown'}{encodingHint(card)}"
>
  {#snippet aside()}
    <Button small icon={ExternalLink} title={card.url} onclick={() => openLink(card.url)}>Open page</Button>
  {/snippet}
  {#if card.text}
    <Clamp><p class="card-text" dir="auto">{card.text}</p></Clamp>
  {:else}
    <p class="card-empty">The page has no readable text.</p>
  {/if}
</CardFrame>
