<script lang="ts">
  import type { KeyCheck, ProviderView } from '../api/bindings';
  import { request } from '../api/client';
  import KeychainNotice from '../keys/KeychainNotice.svelte';
  import KeyForm from '../keys/KeyForm.svelte';
  import { Keys } from '../keys/keys.svelte';
  import KeyVerdict from '../models/KeyVerdict.svelte';
  import LocalServerFinder from '../models/LocalServerFinder.svelte';
  import Button from '../shared/controls/Button.svelte';
  import Logo from '../shared/icons/Logo.svelte';
  import { navigation } from '../shared/state/navigation.svelte';
  import { attempt } from '../shared/feedback/toast.svelte';

  const { provider, ondone }: { provider: ProviderView; ondone: () => void } = $props();
  const keys = new Keys();
  let check = $state.raw<KeyCheck>();

  /** The app opens even if this can't be remembered. */
  function finish() {
    attempt(() => request('finish_setup'));
    ondone();
  }

  async function checkKey() {
    check = undefined;
    check = await request('check_key', { provider: provider.id });
    if (check.verdict === 'good') finish();
  }

  function useOwnServer() {
    navigation.openSettings('model');
    finish();
  }
</script>

<main>
  <div class="welcome stack">
    <header>
      <Logo size={64} />
      <h1>Welcome to Errand</h1>
      <p>An assistant that gets things done with tools, and asks before it acts.</p>
    </header>

    <div class="card stack">
      <KeyForm {keys} name={provider.key} label="{provider.name} API key" focused onsaved={checkKey} />
      {#if check}<KeyVerdict {check} />{:else}<KeychainNotice {keys} />{/if}
    </div>

    <LocalServerFinder onchosen={finish}>
      <Button onclick={useOwnServer}>Use another provider</Button>
    </LocalServerFinder>

    <div class="cluster">
      <Button variant="quiet" onclick={finish}>
        {provider.is_set_up ? 'Continue anyway' : 'Continue without a key'}
      </Button>
    </div>
  </div>
</main>

<style>
  main {
    display: flex;
    height: 100%;
    padding: 16px;
    overflow-y: auto;
    background: var(--panel);
  }

  .welcome {
    width: min(560px, 100%);
    margin: auto;
  }

  header {
    display: grid;
    justify-items: center;
    gap: 6px;
    margin-bottom: 1.5vh;
    text-align: center;
  }

  h1 {
    font-size: var(--text-xl);
    letter-spacing: -0.015em;
  }

  p {
    color: var(--muted);
  }

  .card {
    padding: 20px;
    border: 1px solid var(--line);
    border-radius: var(--radius-xl);
    background: var(--raised);
    box-shadow: var(--shadow-soft);
  }

  .welcome > :global(.cluster) {
    justify-content: center;
  }
</style>
