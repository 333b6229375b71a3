<script lang="ts">
  import type { Place, Point } from '../../api/bindings';
  import Button from '../../shared/controls/Button.svelte';
  import { RotateCw } from '../../shared/icons';
  import CardNote from '../CardNote.svelte';
  import { mapImage } from './images';
  import Marker from './Marker.svelte';
  import { fitView } from './static-view';

  let { places, chosen = $bindable() }: { places: Place[]; chosen?: string } = $props();
  let image = $state<'loading' | 'loaded' | 'failed'>('loading');

  const pair = ({ latitude, longitude }: Point) => `${latitude.toFixed(6)},${longitude.toFixed(6)}`;
  const view = $derived(fitView(places));
  const markers = $derived(places.map((place) => `${place.label},${pair(place)}`).join(';'));
</script>

{#if image === 'failed'}
  <CardNote text="Google's map could not be loaded, and its places may be shown on no other.">
    <Button small icon={RotateCw} onclick={() => (image = 'loading')}>Retry map</Button>
  </CardNote>
{:else}
  <div class="map" role="group" aria-label="Map">
    <!-- Each image is billed, so it waits until it is near the screen. It is never cropped: its edge has the credits. -->
    <img
      loading="lazy"
      src={mapImage(`google?markers=${markers}&view=${pair(view.center)},${view.zoom}`)}
      alt="Google's map of these places"
      draggable="false"
      onload={() => (image = 'loaded')}
      onerror={() => (image = 'failed')}
    />
    {#if image === 'loaded'}
      {#each places as place (place.label)}
        {const { x, y } = $derived(view.locate(place))}
        <div class="spot" style:left="{x * 100}%" style:top="{y * 100}%">
          <Marker {place} chosen={place.label === chosen} onclick={() => (chosen = place.label)} />
        </div>
      {/each}
    {/if}
  </div>
{/if}

<style>
  .map {
    /* Ours grow with the image, to stay over Google's own. */
    --marker-width: 4.8cqw;
    position: relative;
    overflow: hidden;
    background: var(--tint);
    isolation: isolate;
  }

  img {
    display: block;
    width: 100%;
    aspect-ratio: 2;
  }

  .spot {
    position: absolute;
  }
</style>
