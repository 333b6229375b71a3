<script lang="ts">
  import { setLucideProps } from '@lucide/svelte/context';
  import { request, subscribe } from './api/client';
  import Loaded from './shared/Loaded.svelte';
  import { keepFresh, Resource } from './shared/resource.svelte';
  import Toast from './shared/Toast.svelte';
  import Shell from './Shell.svelte';

  setLucideProps({ size: 16, strokeWidth: 1.8 });

  let subscribed = false;

  async function readStatus() {
    if (!subscribed) await subscribe();
    subscribed = true;
    return request('status');
  }

  // A finished turn may have found the model that works.
  const status = keepFresh(new Resource(readStatus), 'settings_changed', 'finished');
</script>

<!-- The files in Errand's folder may have been edited while the window was behind. -->
<svelte:window onfocus={status.load} />

{#if status.value}
  <Shell status={{ ...status.value, problem: status.problem ?? status.value.problem }} onrefresh={status.load} />
{:else}
  <main class="column"><Loaded resource={status} what="Errand" /></main>
{/if}
<Toast />

<style>
  main {
    display: grid;
    align-content: center;
    height: 100%;
  }
</style>
