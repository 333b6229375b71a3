<script lang="ts">
  import type { KeyCheck } from '../api/bindings';
  import Notice from '../shared/feedback/Notice.svelte';

  const { check, isKeyless }: { check: KeyCheck; isKeyless?: boolean } = $props();
</script>

{#if check.verdict === 'good'}
  <Notice tone="success" title="The connection works." detail="{check.model} answered." />
{:else if check.verdict === 'bad'}
  <Notice tone="danger" title={check.problem.message} detail={check.problem.fix} />
{:else}
  <Notice
    tone="warning"
    title="The {isKeyless ? 'connection' : 'key'} could not be checked."
    detail="{check.problem.message} {check.problem.fix}"
  />
{/if}
