<script lang="ts">
  import type { Place, Units } from '../../api/bindings';
  import PlaceItem from './PlaceItem.svelte';

  let { places, units, chosen = $bindable() }: { places: Place[]; units: Units; chosen?: string } = $props();
</script>

<ul class="places" aria-label="Places">
  {#each places as place (place.label)}
    <PlaceItem {place} {units} chosen={place.label === chosen} onchoose={() => (chosen = place.label)} />
  {/each}
</ul>

<style>
  ul.places {
    container-type: inline-size;
    padding: 6px;
  }
</style>
