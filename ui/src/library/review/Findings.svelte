<script lang="ts">
  import type { Finding } from '../../api/bindings';
  import Notice from '../../shared/feedback/Notice.svelte';

  const { findings }: { findings: Finding[] } = $props();
</script>

{#each findings as { is_error, message, line }, index (index)}
  <Notice
    tone={is_error ? 'danger' : 'warning'}
    title={line === null || /\bline \d/i.test(message) ? message : `Line ${line}: ${message}`}
  />
{/each}
