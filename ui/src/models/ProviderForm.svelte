<script lang="ts">
  import type { KeyCheck, ProviderView } from '../api/bindings';
  import { request } from '../api/client';
  import KeychainNotice from '../keys/KeychainNotice.svelte';
  import KeyForm from '../keys/KeyForm.svelte';
  import { KEY_SOURCES, Keys } from '../keys/keys.svelte';
  import Button from '../shared/controls/Button.svelte';
  import Field from '../shared/controls/Field.svelte';
  import { inView } from '../shared/scrolling/in-view';
  import { KeptText } from '../shared/unsaved/kept-text.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import KeyVerdict from './KeyVerdict.svelte';

  const { provider }: { provider: ProviderView } = $props();
  const keys = new Keys();
  const moving = new Task();
  const checking = new Task();
  const isKeyless = $derived(!provider.needs_key && provider.key_source === null);
  let check = $state.raw<KeyCheck>();

  // The field is reset when the address itself changes, and not whenever the provider is read again.
  const savedUrl = $derived(provider.base_url);
  const url = new KeptText(
    () => `The base URL of ${provider.name}`,
    () => savedUrl,
  );

  function saveUrl(event: SubmitEvent) {
    event.preventDefault();
    check = undefined;
    void moving.run(async () => {
      await request('set_base_url', { provider: provider.id, url: url.text });
      url.text = savedUrl;
    });
  }

  function checkKey() {
    check = undefined;
    void checking.run(async () => (check = await request('check_key', { provider: provider.id })));
  }
</script>

<form class="stack" onsubmit={saveUrl}>
  <Field
    label="Base URL"
    bind:value={url.text}
    placeholder={provider.default_base_url}
    disabled={provider.base_url_variable !== null}
    hint={provider.base_url_variable
      ? `Set by ${provider.base_url_variable}.`
      : `With or without /v1.${provider.default_base_url && ' Leave it empty for the default.'}`}
  >
    <Button type="submit" busy={moving.busy} disabled={url.text === savedUrl}>Save URL</Button>
  </Field>
  <TaskProblem task={moving} />
</form>

<div class="stack">
  <KeyForm {keys} name={provider.key} label="API key" onsaved={checkKey} />
  {#if provider.key_source !== 'environment'}<KeychainNotice {keys} />{/if}
  <div class="cluster">
    <Button small busy={checking.busy} disabled={!provider.is_set_up} onclick={checkKey}>
      {isKeyless ? 'Check connection' : 'Check key'}
    </Button>
    <span class="hint">
      {provider.key_source
        ? KEY_SOURCES[provider.key_source]
        : isKeyless
          ? 'No key is set. Add one only if this server wants it.'
          : 'No key is set'}
    </span>
  </div>
  <TaskProblem task={checking} />
  {#if check}<div {@attach inView}><KeyVerdict {check} {isKeyless} /></div>{/if}
</div>
