<script lang="ts">
  import type { ServerView } from '../api/bindings';
  import Badge from '../shared/feedback/Badge.svelte';
  import { needsSignIn } from './sign-in.svelte';

  const STATES: Record<ServerView['state'], { label: string; tone?: 'success' | 'warning' | 'danger' }> = {
    idle: { label: 'Not started' },
    starting: { label: 'Starting…' },
    restarting: { label: 'Restarting…', tone: 'warning' },
    ready: { label: 'Ready', tone: 'success' },
    failed: { label: 'Failed', tone: 'danger' },
    disabled: { label: 'Off' },
  };

  const SIGNED_OUT = { label: 'Needs sign-in', tone: 'warning' } as const;

  const { server }: { server: ServerView } = $props();
  const { label, tone } = $derived(needsSignIn(server) ? SIGNED_OUT : STATES[server.state]);
</script>

<Badge {tone}>{label}</Badge>
