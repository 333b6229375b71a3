<script lang="ts">
  import type { Script } from '../../api/bindings';
  import Disclosure from '../../shared/controls/Disclosure.svelte';
  import FlowSteps from './FlowSteps.svelte';
  import SourceView from './SourceView.svelte';

  const { script, marked }: { script: Script; marked?: (number | null)[] } = $props();
  const extras = $derived(
    Object.entries({
      'Input schema': script.input_schema,
      'Input of scheduled runs': script.schedule?.args,
      'What it returns': script.output,
    }).filter(([, value]) => value !== undefined),
  );
</script>

{#if script.steps}<FlowSteps steps={script.steps} label="Flow" />{/if}
{#if script.code}<SourceView code={script.code} {marked} />{/if}
{#if extras.length > 0}
  <div>
    {#each extras as [label, value] (label)}
      <Disclosure>
        {#snippet summary()}{label}{/snippet}
        <SourceView {label} language="json" code={JSON.stringify(value, null, 2)} />
      </Disclosure>
    {/each}
  </div>
{/if}
