<script lang="ts">
  import type { RunRecord, ToolResult } from '../../api/bindings';
  import Button from '../../shared/controls/Button.svelte';
  import { valueText } from '../../shared/text/format';
  import Notice from '../../shared/feedback/Notice.svelte';
  import PlainText from '../../shared/text/PlainText.svelte';
  import RunRecordView from './RunRecordView.svelte';

  interface Props {
    result: ToolResult;
    run: RunRecord;
    /** A notification has just said what it returned. */
    isTold?: boolean;
    /** Leads to the script, to mend it. */
    onopen?: () => void;
  }

  const { result, run, isTold, onopen }: Props = $props();
  const text = $derived(result.content.flatMap((piece) => (piece.type === 'text' ? piece.text : [])).join('\n'));
</script>

{#snippet open()}<Button small onclick={onopen}>Open in the Library</Button>{/snippet}

<div class="stack" role="group" aria-label="Run">
  {#if result.is_error}
    <Notice tone="danger" title={text} actions={onopen && open} />
  {:else if !isTold}
    <PlainText label="Returned value" text={result.structured === null ? text : valueText(result.structured)} />
  {/if}
  <RunRecordView {run} />
</div>

<style>
  div {
    gap: 6px;
  }
</style>
