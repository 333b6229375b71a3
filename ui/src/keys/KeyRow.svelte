<script lang="ts">
  import { untrack } from 'svelte';
  import type { KeyStatus } from '../api/bindings';
  import { request } from '../api/client';
  import GoogleTerms, { GOOGLE_KEY } from '../services/GoogleTerms.svelte';
  import Row from '../settings/Row.svelte';
  import Badge from '../shared/feedback/Badge.svelte';
  import Button from '../shared/controls/Button.svelte';
  import ExternalLink from '../shared/controls/ExternalLink.svelte';
  import FormDialog from '../shared/dialogs/FormDialog.svelte';
  import IconButton from '../shared/controls/IconButton.svelte';
  import { Trash } from '../shared/icons';
  import { forgetText, isTextKept } from '../shared/unsaved/kept-text.svelte';
  import KeyForm from './KeyForm.svelte';
  import { KEY_SOURCES, type Keys } from './keys.svelte';

  const { keys, key }: { keys: Keys; key: KeyStatus } = $props();
  const { name, service, source, url } = $derived(key);
  let editing = $state(untrack(() => isTextKept(name)));
  let removing = $state(false);

  function toggle() {
    if (editing) forgetText(name);
    editing = !editing;
  }
</script>

<div class="stack">
  <Row title={service} detail={name}>
    {#if source}
      <Badge tone={source === 'until_quit' ? 'warning' : 'success'}>{KEY_SOURCES[source]}</Badge>
    {:else if url && !editing}
      <span class="hint"><ExternalLink {url}>Get a key</ExternalLink></span>
    {/if}
    {#if source !== 'environment'}
      {#if source}<IconButton icon={Trash} label="Remove key" onclick={() => (removing = true)} />{/if}
      <Button small aria-expanded={editing} onclick={toggle}>
        {editing ? 'Cancel' : source ? 'Replace' : 'Add key'}
      </Button>
    {/if}
  </Row>
  {#if name === GOOGLE_KEY && (editing || source)}<GoogleTerms />{/if}
  {#if editing}<KeyForm {keys} {name} label="New key" focused onsaved={() => (editing = false)} />{/if}
</div>

{#if removing}
  <FormDialog
    title="Remove the key for {service}?"
    description="You will need to paste it again to use it."
    action="Remove"
    destructive
    onsubmit={() => request('remove_key', { name })}
    onclose={() => (removing = false)}
  />
{/if}

<style>
  span {
    margin-right: 6px;
  }
</style>
