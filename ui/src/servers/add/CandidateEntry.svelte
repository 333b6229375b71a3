<script lang="ts">
  import type { Placeholder } from '../../api/bindings';
  import Checkbox from '../../forms/Checkbox.svelte';
  import Field from '../../shared/controls/Field.svelte';
  import SecretValues from '../SecretValues.svelte';
  import type { Candidate } from './addition.svelte';
  import Entry from './Entry.svelte';

  const PLACES = new Map([
    ['command', 'Command'],
    ['args', 'Argument'],
    ['cwd', 'Working folder'],
    ['url', 'Address'],
  ]);

  /** `alone`: there is nothing to choose among. */
  const { candidate, alone }: { candidate: Candidate; alone: boolean } = $props();
  const { server } = $derived(candidate);

  function label({ place, text }: Placeholder): string {
    const general = PLACES.get(place);
    return general ? `${general} ${text}` : place;
  }

  function hint({ is_secret }: Placeholder): string {
    return `${is_secret ? 'It goes to the keychain. ' : ''}If left empty, it stays as it is.`;
  }
</script>

{#snippet heading()}
  {#if !alone}
    <Checkbox
      aria-label="Add {server.name}"
      disabled={candidate.clashes}
      bind:checked={() => candidate.chosen, candidate.choose}
    />
  {/if}
  <input
    class="input"
    aria-label="Name"
    spellcheck="false"
    autocomplete="off"
    bind:value={() => candidate.name, candidate.rename}
  />
{/snippet}

<Entry {server} heading={candidate.canBeAdded ? heading : undefined}>
  {#if candidate.clashes}<p class="hint">Give this one another name to add it as well.</p>{/if}
  {#if candidate.chosen}
    {#each server.placeholders as placeholder (placeholder.variable)}
      {const { variable, text, is_secret } = $derived(placeholder)}
      <Field
        label={label(placeholder)}
        type={is_secret ? 'password' : 'text'}
        placeholder={text}
        hint={hint(placeholder)}
        bind:value={() => candidate.values[variable] ?? '', (value: string) => candidate.fill(variable, value)}
      />
    {/each}
    {#if server.values.some(({ is_secret, warning }) => is_secret || warning)}
      <SecretValues values={server.values} choices={candidate.secrets} onchoose={candidate.mark} />
    {/if}
  {/if}
</Entry>

<style>
  input {
    max-width: 260px;
    min-height: 30px;
    padding-block: 3px;
    font-weight: 600;
  }
</style>
