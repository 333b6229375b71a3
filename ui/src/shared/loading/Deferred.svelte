<script lang="ts">
  import { onMount, type Snippet } from 'svelte';
  import { deferredCode, fetchDeferredCode, type DeferredCode } from './deferred-code';
  import ProblemNotice from '../feedback/ProblemNotice.svelte';

  const { children }: { children: Snippet<[DeferredCode]> } = $props();

  onMount(fetchDeferredCode);
</script>

{#if deferredCode.value}
  {@render children(deferredCode.value)}
{:else if deferredCode.problem}
  <ProblemNotice problem={deferredCode.problem} onretry={() => location.reload()} />
{/if}
