<script lang="ts">
  import type { ScriptView } from '../../api/bindings';
  import Badge from '../../shared/feedback/Badge.svelte';

  const { view }: { view: ScriptView } = $props();
</script>

{#if view.problem?.code === 'needs_review'}
  <Badge tone="warning">Needs review</Badge>
{:else if view.problem}
  <Badge tone="danger">Broken</Badge>
{/if}
{#if !view.is_enabled}<Badge>Off</Badge>{:else if view.is_paused && view.script?.schedule}<Badge>Paused</Badge>{/if}
