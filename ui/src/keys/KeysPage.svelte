<script lang="ts">
  import type { KeyList, KeyStatus } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Page from '../settings/Page.svelte';
  import Row from '../settings/Row.svelte';
  import Badge from '../shared/Badge.svelte';
  import Button from '../shared/Button.svelte';
  import FormDialog from '../shared/FormDialog.svelte';
  import IconButton from '../shared/IconButton.svelte';
  import { Trash } from '../shared/icons';
  import Loaded from '../shared/Loaded.svelte';
  import KeychainNotice from './KeychainNotice.svelte';
  import KeyForm from './KeyForm.svelte';
  import { KEY_SOURCES, Keys } from './keys.svelte';

  const keys = new Keys();
  let editing = $state<string | null>(null);
  let removing = $state.raw<KeyStatus | null>(null);
</script>

<Page title="Keys" description="Kept in your system's keychain, never in a file, and never shown again.">
  <KeychainNotice {keys} />
  <Loaded resource={keys.list} what="keys">
    {#snippet children(list: KeyList)}
      <Card>
        {#each list.keys as key (key.name)}
          {const open = $derived(editing === key.name)}
          <div class="stack">
            <Row title={key.service} detail={key.name}>
              {#if key.source}
                <Badge tone={key.source === 'until_quit' ? 'warning' : 'success'}>{KEY_SOURCES[key.source]}</Badge>
              {/if}
              {#if key.source !== 'environment'}
                {#if key.source}<IconButton icon={Trash} label="Remove key" onclick={() => (removing = key)} />{/if}
                <Button small aria-expanded={open} onclick={() => (editing = open ? null : key.name)}>
                  {open ? 'Cancel' : key.source ? 'Replace' : 'Add key'}
                </Button>
              {/if}
            </Row>
            {#if open}<KeyForm {keys} name={key.name} label="New key" focused onsaved={() => (editing = null)} />{/if}
          </div>
        {/each}
      </Card>
    {/snippet}
  </Loaded>
</Page>

{#if removing}
  {const { name, service } = $derived(removing)}
  <FormDialog
    title="Remove the key for {service}?"
    description="You will need to paste it again to use it."
    action="Remove"
    destructive
    onsubmit={() => request('remove_key', { name })}
    onclose={() => (removing = null)}
  />
{/if}
