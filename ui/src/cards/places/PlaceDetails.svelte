<script lang="ts">
  import type { Place } from '../../api/bindings';
  import Button from '../../shared/controls/Button.svelte';
  import CopyButton from '../../shared/controls/CopyButton.svelte';
  import ExternalLink from '../../shared/controls/ExternalLink.svelte';
  import { Navigation } from '../../shared/icons';
  import { openLink, siteName } from '../../shared/text/links';

  const { place }: { place: Place } = $props();
  const coordinates = $derived(`${place.latitude.toFixed(5)}, ${place.longitude.toFixed(5)}`);
</script>

<div class="details stack">
  <dl>
    {#if place.hours.length > 0}
      <dt>Hours</dt>
      <dd>{place.hours.join('\n')}</dd>
    {/if}
    {#if place.phone}
      <dt>Phone</dt>
      <dd>{place.phone}</dd>
    {/if}
    {#if place.website}
      <dt>Website</dt>
      <dd><ExternalLink url={place.website}>{siteName(place.website)}</ExternalLink></dd>
    {/if}
    <dt>Position</dt>
    <dd>{coordinates}</dd>
    <dt>More at</dt>
    <dd><ExternalLink url={place.url}>{siteName(place.url)}</ExternalLink></dd>
  </dl>
  <div class="cluster">
    <Button small variant="primary" icon={Navigation} onclick={() => openLink(place.directions_url)}>Directions</Button>
    <CopyButton worded text={place.address ?? coordinates} label={place.address ? 'Copy address' : 'Copy position'} />
  </div>
</div>

<style>
  .details {
    gap: 10px;
    padding: 2px 12px 12px 56px;
    font-size: var(--text-sm);
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 4px 16px;
  }

  dt {
    color: var(--muted);
  }

  dd {
    overflow-wrap: anywhere;
    white-space: pre-line;
  }

  @container (max-width: 420px) {
    .details {
      padding-left: 12px;
    }
  }
</style>
