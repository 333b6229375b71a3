<script lang="ts">
  import type { ServerView } from '../api/bindings';
  import { request } from '../api/client';
  import Switch from '../shared/controls/Switch.svelte';
  import { attempt } from '../shared/feedback/toast.svelte';

  const { server }: { server: ServerView } = $props();
</script>

<Switch
  label="Use {server.name}"
  checked={server.state !== 'disabled'}
  onchange={(enabled: boolean) => attempt(() => request('set_server_enabled', { name: server.name, enabled }))}
/>
