<script lang="ts">
  import type { ServerValue } from '../api/bindings';
  import Checkbox from '../forms/Checkbox.svelte';
  import Notice from '../shared/feedback/Notice.svelte';

  interface Props {
    values: ServerValue[];
    /** What the user has decided, by label. */
    choices: Partial<Record<string, boolean>>;
    onchoose: (label: string, isSecret: boolean) => void;
  }

  const { values, choices, onchoose }: Props = $props();
  const isSecret = ({ label, is_secret, is_hidden }: ServerValue) => is_hidden || (choices[label] ?? is_secret);
  const exposed = $derived(values.filter((value) => value.warning && !isSecret(value)));
</script>

{#if values.length > 0}
  <fieldset class="stack">
    <legend>Secret values</legend>
    <div class="cluster">
      {#each values as value (value.label)}
        <label title={value.is_hidden ? 'Type it again to make it plain.' : undefined}>
          <Checkbox
            disabled={value.is_hidden}
            bind:checked={() => isSecret(value), (checked: boolean) => onchoose(value.label, checked)}
          />
          <code>{value.label}</code> <span class="visually-hidden">is secret</span>
        </label>
      {/each}
    </div>
    <p class="hint">Those that are ticked go to the keychain. The others stay in mcp.json.</p>
    {#each exposed as { label, warning } (label)}
      <Notice tone="warning" title={warning ?? ''} detail="Tick it to keep it in the keychain." />
    {/each}
  </fieldset>
{/if}

<style>
  fieldset {
    gap: 6px;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
    font-size: var(--text-sm);
  }

  legend {
    padding: 0 0 6px;
    font-weight: 500;
  }

  .cluster {
    flex-wrap: wrap;
    gap: 6px 16px;
  }

  label {
    display: flex;
    align-items: center;
    gap: 6px;
    overflow-wrap: anywhere;
  }
</style>
