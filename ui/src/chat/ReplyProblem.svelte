<script lang="ts">
  import type { ModelChoice, Problem, ProblemCode, ProviderView } from '../api/bindings';
  import ModelSettingsDialog from '../models/ModelSettingsDialog.svelte';
  import WorkingModelOffer from '../models/WorkingModelOffer.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { Zap } from '../shared/icons';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';

  interface Props {
    problem: Problem;
    /** The one that a retry would go to. None for a reply that can't go on. */
    provider?: ProviderView | null;
    onmodel?: (choice: ModelChoice) => Promise<void>;
    onresume?: () => void;
    ondirect?: () => void;
  }

  const MODEL_OUT_OF_REACH: ProblemCode[] = ['network', 'offline', 'service', 'quota', 'model_unavailable'];

  const { problem, provider, onmodel, onresume, ondirect }: Props = $props();
  let adjusting = $state(false);
  const model = $derived(provider?.model ?? provider?.working_model);
  const isReplaceable = $derived(problem.code === 'model_unavailable' && provider?.model_variable === null);
</script>

{#snippet replace()}
  {#if provider && onmodel && onresume}<WorkingModelOffer {provider} {onmodel} onchosen={onresume} />{/if}
{/snippet}

{#snippet adjust()}
  <Button small onclick={() => (adjusting = true)}>Model settings</Button>
{/snippet}

<ProblemNotice
  {problem}
  onretry={onresume}
  children={isReplaceable ? replace : problem.code === 'context_full' && model ? adjust : undefined}
>
  {#snippet alternatives()}
    {#if ondirect && MODEL_OUT_OF_REACH.includes(problem.code)}
      <Button small icon={Zap} onclick={ondirect}>Use direct mode</Button>
    {/if}
  {/snippet}
</ProblemNotice>

{#if adjusting && provider && model}
  <ModelSettingsDialog provider={provider.id} {model} onclose={() => (adjusting = false)} />
{/if}
