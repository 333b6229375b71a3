<script lang="ts">
  import type { RunRecord, ToolResult } from '../../api/bindings';
  import Notice from '../../shared/Notice.svelte';
  import PlainText from '../../shared/PlainText.svelte';
  import { valueText } from '../words';
  import RunRecordView from './RunRecordView.svelte';

  const { result, run }: { result: ToolResult; run: RunRecord } = $props();
  const text = $derived(result.content.flatMap((piece) => (piece.type === 'text' ? piece.text : [])).join('\n'));
</script>

<div class="stack" role="group" aria-label="Run">
  {#if result.is_error}
    <Notice tone="danger" title={text} />
  {:else}
    <PlainText label="Returned value" text={result.structured === null ? text : valueText(result.structured)} />
  {/if}
  <RunRecordView {run} />
</div>

<style>
  div {
    gap: 6px;
  }
</style>
