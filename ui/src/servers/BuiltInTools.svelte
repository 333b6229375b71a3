<script lang="ts">
  import type { ToolSpec } from '../api/bindings';
  import { request } from '../api/client';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import ToolList from '../tools/ToolList.svelte';

  const { ontry }: { ontry: (tool: ToolSpec) => void } = $props();
  const tools = keepFresh(new Resource(() => request('list_tools')), 'settings_changed');
</script>

<Loaded resource={tools} what="tools">
  {#snippet children(all: ToolSpec[])}<ToolList tools={all.filter(({ server }) => server === null)} {ontry} />{/snippet}
</Loaded>
