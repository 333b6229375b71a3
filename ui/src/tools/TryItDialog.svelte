<script lang="ts">
  import type { ToolSpec } from '../api/bindings';
  import { request } from '../api/client';
  import Button from '../shared/controls/Button.svelte';
  import Modal from '../shared/dialogs/Modal.svelte';
  import TryIt from './TryIt.svelte';

  const { tool, onclose }: { tool: ToolSpec; onclose: () => void } = $props();
  const effect = $derived(tool.read_only ? 'It is marked read-only.' : 'The call is real, and may change things.');
  const launch = (run: string, json: string) => request('try_tool', { run, name: tool.name, arguments: json });
</script>

<Modal wide title={tool.title} description="Calls {tool.name} with no model. {effect}" {onclose}>
  {#if tool.description}<p dir="auto">{tool.description}</p>{/if}
  <TryIt name={tool.name} inputSchema={tool.input_schema} {launch} />
  {#snippet buttons()}<Button onclick={onclose}>Close</Button>{/snippet}
</Modal>

<style>
  p {
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
