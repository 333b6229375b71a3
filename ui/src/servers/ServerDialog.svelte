<script lang="ts">
  import { untrack } from 'svelte';
  import type { ServerView } from '../api/bindings';
  import { request } from '../api/client';
  import Field from '../shared/controls/Field.svelte';
  import FormDialog from '../shared/dialogs/FormDialog.svelte';
  import { Resource } from '../shared/loading/resource.svelte';
  import { isRemote, toFields, toTransport } from './form';
  import HoldSecrets from './HoldSecrets.svelte';
  import { Keeping } from './keeping.svelte';
  import SecretValues from './SecretValues.svelte';

  const { server, onclose }: { server: ServerView | null; onclose: () => void } = $props();

  const original = untrack(() => server);
  const fields = $state({ name: original?.name ?? '', ...toFields(original?.transport ?? null) });
  const keeping = new Keeping();
  const previous = original?.name ?? null;
  const transport = $derived(toTransport(fields, original?.transport ?? null));
  const secrets = $state<Record<string, boolean>>({});
  const values = new Resource(() => request('server_values', { previous, transport, secrets: { ...secrets } }));

  // Loading reads the fields before it waits, so it runs again when they change.
  $effect(() => void values.load());

  function save() {
    return keeping.store((keep) =>
      request('save_server_with', { previous, name: fields.name, transport, secrets, keep }),
    );
  }
</script>

<FormDialog title={original ? `Edit ${original.name}` : 'Add a server'} action="Save" onsubmit={save} {onclose}>
  <div class="pair">
    <Field label="Name" bind:value={fields.name} placeholder="files" />
    <Field label="Command or URL" bind:value={fields.target} placeholder="npx" />
  </div>
  {#if isRemote(fields, original?.transport ?? null)}
    <Field label="Headers" bind:value={fields.headers} rows={3} hint="Name: value, one to a line." />
    <div class="pair">
      <Field label="OAuth client ID" bind:value={fields.clientId} placeholder="Optional" />
      <Field label="OAuth client secret" type="password" bind:value={fields.clientSecret} placeholder="Optional" />
    </div>
    <p class="hint">Most servers need neither: Errand registers itself when you sign in.</p>
  {:else}
    <Field label="Arguments" bind:value={fields.args} rows={3} hint="One to a line, with no quotes." />
    <Field label="Environment" bind:value={fields.env} rows={2} hint="NAME=value, one to a line." />
    <Field label="Working folder" bind:value={fields.cwd} placeholder="Optional" />
  {/if}
  <SecretValues
    values={values.value ?? []}
    choices={secrets}
    onchoose={(label: string, isSecret: boolean) => (secrets[label] = isSecret)}
  />
  <HoldSecrets {keeping} />
</FormDialog>

<style>
  .pair {
    display: grid;
    grid-template-columns: 2fr 3fr;
    gap: 12px;
  }
</style>
