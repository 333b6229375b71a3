<script lang="ts">
  import type { Script } from '../../api/bindings';
  import { request } from '../../api/client';
  import Choices from '../../shared/controls/Choices.svelte';
  import TryIt from '../../tools/TryIt.svelte';
  import { schemaOf, signalTitle } from '../words';
  import { sampleSchema } from './signals';

  interface Props {
    script: Script;
    /** Runs the tool or flow that is kept under its name, with its values and history. */
    asSaved?: boolean;
  }

  const { script, asSaved }: Props = $props();
  const signals = $derived([...new Set(script.on)]);
  let picked = $state<string>();
  const signal = $derived(signals.find((name) => name === picked) ?? signals[0]);

  const launch = (run: string, json: string) =>
    asSaved && signal === undefined
      ? request('try_tool', { run, name: script.name, arguments: json })
      : request('try_script', { run, script, arguments: json });
</script>

{#if signal === undefined}
  <TryIt name={script.name} inputSchema={schemaOf(script)} {launch} />
{:else}
  {#if signals.length > 1}
    <Choices
      label="Sample signal"
      options={signals.map((value) => ({ value, title: signalTitle(value) }))}
      value={signal}
      onchange={(name: string) => (picked = name)}
    />
  {:else}
    <p class="hint">{signalTitle(signal)}, made up for this trial:</p>
  {/if}
  {#key signal}<TryIt name={script.name} inputSchema={sampleSchema(signal)} fixed={{ type: signal }} {launch} />{/key}
{/if}
