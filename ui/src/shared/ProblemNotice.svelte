<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Problem } from '../api/bindings';
  import Button from './Button.svelte';
  import { RotateCw } from './icons';
  import { navigation } from './navigation.svelte';
  import { NEXT_STEPS } from './next-step';
  import Notice from './Notice.svelte';

  interface Props {
    problem: Problem;
    tone?: 'danger' | 'warning';
    onretry?: () => unknown;
    ondismiss?: () => void;
    /** Buttons that take the place of the usual next step. */
    children?: Snippet;
  }

  const { problem, tone = 'danger', onretry, ondismiss, children }: Props = $props();
  const step = $derived(NEXT_STEPS[problem.code]);
</script>

<Notice {tone} title={problem.message} detail={problem.fix} {ondismiss}>
  {#snippet actions()}
    {#if children}
      {@render children()}
    {:else if step && step.page !== navigation.settingsPage}
      <Button small onclick={() => navigation.openSettings(step.page)}>{step.label}</Button>
    {/if}
    {#if onretry}<Button small icon={RotateCw} onclick={onretry}>Retry</Button>{/if}
  {/snippet}
</Notice>
