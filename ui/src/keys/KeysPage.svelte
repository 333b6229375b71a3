<script lang="ts">
  import type { KeyList } from '../api/bindings';
  import Card from '../settings/Card.svelte';
  import Page from '../settings/Page.svelte';
  import Loaded from '../shared/loading/Loaded.svelte';
  import KeychainNotice from './KeychainNotice.svelte';
  import KeyImport from './KeyImport.svelte';
  import KeyRow from './KeyRow.svelte';
  import { Keys } from './keys.svelte';

  const keys = new Keys();
</script>

<Page title="Keys" description="Kept in your system's keychain, never in a file, and never shown again.">
  <KeychainNotice {keys} />
  <Loaded resource={keys.list} what="keys">
    {#snippet children(list: KeyList)}
      <Card>
        {#each list.keys as key (key.name)}<KeyRow {keys} {key} />{/each}
      </Card>
    {/snippet}
  </Loaded>
  <KeyImport />
</Page>
