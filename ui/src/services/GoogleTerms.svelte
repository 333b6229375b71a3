<script lang="ts" module>
  export const GOOGLE_KEY = 'GOOGLE_MAPS_API_KEY';
</script>

<script lang="ts">
  import type { GooglePlaces, Preferences } from '../api/bindings';
  import { request } from '../api/client';
  import Choices from '../shared/controls/Choices.svelte';
  import ExternalLink from '../shared/controls/ExternalLink.svelte';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { preferences } from '../shared/state/preferences';
  import { attempt } from '../shared/feedback/toast.svelte';

  const OPTIONS: { value: GooglePlaces; title: string; detail: string }[] = [
    {
      value: 'ids',
      title: "Don't store details",
      detail:
        'History keeps only your query and the ids of the places. After a restart, a card has links and Reload. What the model wrote about them is still kept.',
    },
    { value: 'details', title: 'Store details', detail: 'Only if your agreement with Google allows it.' },
    { value: 'off', title: 'Stay with OpenStreetMap', detail: 'The key is not used.' },
  ];
</script>

<div class="stack">
  <p>
    <ExternalLink url="https://cloud.google.com/maps-platform/terms">Google's terms</ExternalLink>
    restrict storing the names, addresses and other details of places, and a chat's history is storage.
  </p>
  <Loaded resource={preferences} what="your choice">
    {#snippet children({ google_places }: Preferences)}
      <Choices
        label="Google's place details"
        options={OPTIONS}
        value={google_places}
        onchange={(choice: GooglePlaces) => attempt(() => request('set_google_places', { choice }))}
      />
    {/snippet}
  </Loaded>
</div>

<style>
  div {
    gap: 10px;
    padding: 12px 14px;
    border-radius: var(--radius);
    background: var(--panel);
    font-size: var(--text-sm);
  }
</style>
