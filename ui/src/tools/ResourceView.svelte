<script lang="ts">
  import type { Content } from '../api/bindings';
  import CopyButton from '../shared/controls/CopyButton.svelte';
  import ExternalLink from '../shared/controls/ExternalLink.svelte';
  import { base64Size } from '../shared/text/format';
  import { FileText, Link } from '../shared/icons';
  import PlainText from '../shared/text/PlainText.svelte';
  import Media from './Media.svelte';

  const { resource }: { resource: Extract<Content, { type: 'resource' }> } = $props();
  const { uri, name, mime_type: mimeType, text, data } = $derived(resource);
  const Glyph = $derived(text === null && data === null ? Link : FileText);
  const kind = $derived(mimeType?.split('/')[0]);
  const size = $derived(data === null ? null : base64Size(data));
</script>

<div class="stack" role="group" aria-label="Resource: {name ?? uri}">
  <div class="heading">
    <Glyph size={15} />
    <p>
      {#if name}<span class="name">{name}</span>{/if}
      {#if /^https?:\/\//i.test(uri)}<ExternalLink url={uri}>{uri}</ExternalLink>{:else}<code>{uri}</code>{/if}
      <span class="hint">{[mimeType, size].filter(Boolean).join(' · ')}</span>
    </p>
    <CopyButton text={uri} label="Copy the address" />
  </div>
  {#if text !== null}
    <PlainText label="Contents" {text} />
  {:else if data !== null && mimeType && (kind === 'image' || kind === 'audio')}
    <Media {kind} {mimeType} {data} label={name ?? uri} />
  {/if}
</div>

<style>
  .stack {
    gap: 2px;
  }

  .heading {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  p {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 8px;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  .name {
    font-weight: 500;
  }
</style>
