<script lang="ts">
  import type { KeyCheck } from '../api/bindings';
  import Notice from '../shared/Notice.svelte';

  const { check }: { check: KeyCheck } = $props();
</script>

{#if check.verdict === 'good'}
  <Notice tone="success" title="The connection works." detail="{check.model} answered." />
{:else if check.verdict === 'bad'}
  <Notice tone="danger" title={check.problem.message} detail={check.problem.fix} />
{:else}
  <Notice tone="warning" title="The key could not be checked." detail="{check.problem.message} {check.problem.fix}" />
{/if}
