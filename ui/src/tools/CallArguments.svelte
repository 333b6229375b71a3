<script lang="ts">
  import type { ToolCall } from '../api/bindings';
  import SourceView from '../library/review/SourceView.svelte';
  import Arguments from './Arguments.svelte';
  import { codeOf } from './describe';

  const { call }: { call: Pick<ToolCall, 'name' | 'server' | 'arguments'> } = $props();
  const script = $derived(codeOf(call));
</script>

{#if script}
  {#if Object.keys(script.rest).length > 0}<Arguments args={script.rest} />{/if}
  <SourceView code={script.code} />
{:else}
  <Arguments args={call.arguments} />
{/if}
