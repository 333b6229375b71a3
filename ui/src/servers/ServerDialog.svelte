<script lang="ts">
  import { untrack } from 'svelte';
  import type { ServerView } from '../api/bindings';
  import { request, toProblem } from '../api/client';
  import Row from '../settings/Row.svelte';
  import Field from '../shared/Field.svelte';
  import FormDialog from '../shared/FormDialog.svelte';
  import Switch from '../shared/Switch.svelte';
  import { isRemote, toFields, toTransport } from './form';

  const { server, onclose }: { server: ServerView | null; onclose: () => void } = $props();

  const original = untrack(() => server);
  const fields = $state({ name: original?.name ?? '', ...toFields(original?.transport ?? null) });
  let keychainRefused = $state(false);
  let holdSecrets = $state(false);

  async function save() {
    try {
      await request('save_server', {
        previous: original?.name ?? null,
        name: fields.name,
        transport: toTransport(fields, original?.transport ?? null),
        keep: holdSecrets ? 'until_quit' : 'keychain',
      });
    } catch (error) {
      keychainRefused ||= toProblem(error).code === 'keychain';
      throw error;
    }
  }
</script>

<FormDialog title={original ? `Edit ${original.name}` : 'Add a server'} action="Save" onsubmit={save} {onclose}>
  <div class="pair">
    <Field label="Name" bind:value={fields.name} placeholder="files" />
    <Field label="Command or URL" bind:value={fields.target} placeholder="npx" />
  </div>
  {#if isRemote(fields, original?.transport ?? null)}
    <Field
      label="Headers"
      bind:value={fields.headers}
      rows={3}
      hint="Name: value, one to a line. Secrets go to the keychain."
    />
  {:else}
    <Field label="Arguments" bind:value={fields.args} rows={3} hint="One to a line, with no quotes." />
    <Field
      label="Environment"
      bind:value={fields.env}
      rows={2}
      hint="NAME=value, one to a line. Secrets go to the keychain."
    />
    <Field label="Working folder" bind:value={fields.cwd} placeholder="Optional" />
  {/if}
  {#if keychainRefused}
    <div {@attach (element: HTMLElement) => element.scrollIntoView()}>
      <Row title="Hold its secrets until quit" detail="They stay in memory, and must be entered again next time.">
        <Switch
          label="Hold its secrets until quit"
          checked={holdSecrets}
          onchange={(on: boolean) => (holdSecrets = on)}
        />
      </Row>
    </div>
  {/if}
</FormDialog>

<style>
  .pair {
    display: grid;
    grid-template-columns: 2fr 3fr;
    gap: 12px;
  }
</style>
