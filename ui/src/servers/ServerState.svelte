<script lang="ts">
  import type { ServerView } from '../api/bindings';
  import Badge from '../shared/Badge.svelte';

  const STATES: Record<ServerView['state'], { label: string; tone?: 'success' | 'warning' | 'danger' }> = {
    idle: { label: 'Not started' },
    starting: { label: 'Starting…' },
    restarting: { label: 'Restarting…', tone: 'warning' },
    ready: { label: 'Ready', tone: 'success' },
    failed: { label: 'Failed', tone: 'danger' },
    disabled: { label: 'Off' },
  };

  const { server }: { server: ServerView } = $props();
  const { label, tone } = $derived(STATES[server.state]);
</script>

<Badge {tone}>{label}</Badge>
