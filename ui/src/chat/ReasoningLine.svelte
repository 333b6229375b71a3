<script lang="ts">
  import type { Reasoning } from '../api/bindings';
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import { duration } from '../shared/text/format';
  import { Brain } from '../shared/icons';
  import Spinner from '../shared/feedback/Spinner.svelte';

  const { reasoning, streaming }: { reasoning: Reasoning; streaming: boolean } = $props();
</script>

<Disclosure>
  {#snippet summary()}
    <Brain size={15} />
    {#if streaming}
      Thinking <Spinner />
    {:else}
      {reasoning.duration_ms > 0 ? `Thought for ${duration(reasoning.duration_ms)}` : 'Thoughts'}
    {/if}
  {/snippet}
  <p class="hint" dir="auto">{reasoning.text.trim()}</p>
</Disclosure>

<style>
  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
