<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Problem } from '../../api/bindings';
  import Button from '../controls/Button.svelte';
  import { RotateCw } from '../icons';
  import { navigation } from '../state/navigation.svelte';
  import { NEXT_STEPS, type NextSteps } from './next-step';
  import Notice from './Notice.svelte';

  interface Props {
    problem: Problem;
    tone?: 'danger' | 'warning';
    steps?: NextSteps;
    onretry?: () => unknown;
    /** The retry is under way. */
    busy?: boolean;
    ondismiss?: () => void;
    /** Buttons that take the place of the usual next step. */
    children?: Snippet;
    /** Buttons for another way to the same end. */
    alternatives?: Snippet;
  }

  const {
    problem,
    tone = 'danger',
    steps = NEXT_STEPS,
    onretry,
    busy,
    ondismiss,
    children,
    alternatives,
  }: Props = $props();
  const step = $derived(steps[problem.code]);
</script>

<Notice {tone} title={problem.message} detail={problem.fix} {ondismiss}>
  {#snippet actions()}
    {#if children}
      {@render children()}
    {:else if step?.page === 'library'}
      <Button small onclick={() => navigation.openLibrary()}>{step.label}</Button>
    {:else if step && step.page !== navigation.settingsPage}
      {const page = $derived(step.page)}
      <Button small onclick={() => navigation.openSettings(page)}>{step.label}</Button>
    {/if}
    {#if onretry}<Button small icon={RotateCw} {busy} onclick={onretry}>Retry</Button>{/if}
    {@render alternatives?.()}
  {/snippet}
</Notice>
