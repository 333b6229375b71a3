<script lang="ts">
  import type { PageCard } from '../../api/bindings';
  import DocumentText from '../../preview/DocumentText.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import { ExternalLink, Globe } from '../../shared/icons';
  import { openLink, siteName } from '../../shared/text/links';
  import CardFrame from '../CardFrame.svelte';
  import Clamp from '../Clamp.svelte';
  import { encodingHint } from '../encoding';

  /** JSON and XML come as they are, and would lose their shape as Markdown. */
  const DATA = /^\s*(?:[{<]|\[\s*[{["])/;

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
  {#if DATA.test(card.text)}
    <Clamp><p class="card-text" dir="auto">{card.text}</p></Clamp>
  {:else if card.text}
    <Clamp><div class="document"><DocumentText text={card.text} /></div></Clamp>
  {:else}
    <p class="card-empty">The page has no readable text.</p>
  {/if}
</CardFrame>

<style>
  .document {
    padding: 12px 16px;
  }
</style>
