<script lang="ts">
  import type { HandlerAct } from '../../api/bindings';
  import Button from '../../shared/controls/Button.svelte';
  import Disclosure from '../../shared/controls/Disclosure.svelte';
  import { valueText } from '../../shared/text/format';
  import { Radio } from '../../shared/icons';
  import { navigation } from '../../shared/state/navigation.svelte';
  import PlainText from '../../shared/text/PlainText.svelte';
  import { signalTitle } from '../words';

  const { act }: { act: HandlerAct } = $props();
  const { handler, signal, context, rewrite, block, raised, error } = $derived(act);
  const subject = $derived(signalTitle(signal).replace(/^./, (letter) => letter.toLowerCase()));
  const deeds = $derived(
    [
      error !== null && 'failed',
      block !== null && `blocked ${subject}`,
      rewrite && `rewrote ${subject}`,
      context !== null && 'added context',
      raised.length > 0 && 'raised a signal',
    ].filter(Boolean),
  );
  const details = $derived(
    Object.entries({
      'What went wrong': error,
      'Why it blocked': block,
      // A result's first form is not stored, since it may hold a secret.
      Before: rewrite && rewrite[0] !== null ? valueText(rewrite[0]) : null,
      After: rewrite && valueText(rewrite[1]),
      'Context for the model': context,
      'Signals raised': raised.length > 0 ? raised.join(', ') : null,
    }),
  );
</script>

<div role="group" aria-label="Handler {handler}">
  <Disclosure>
    {#snippet summary()}
      <Radio size={15} />
      <span class="name truncate">{handler}</span>
      <span class={['truncate', { failed: error !== null, blocked: block !== null }]}>{deeds.join(', ')}</span>
    {/snippet}
    {#each details as [label, text] (label)}
      {#if text !== null}
        <p>{label}</p>
        <PlainText {label} {text} />
      {/if}
    {/each}
    <div><Button small onclick={() => navigation.openScript(handler)}>Open in the Library</Button></div>
  </Disclosure>
  {#if block !== null}<p class="reason" dir="auto">{block}</p>{/if}
</div>

<style>
  .name {
    flex: none;
    max-width: 220px;
    font-weight: 500;
  }

  .blocked {
    color: var(--warning);
  }

  .failed {
    color: var(--danger);
  }

  p {
    margin-bottom: -6px;
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .reason {
    margin: -2px 0 6px 23px;
    overflow-wrap: anywhere;
  }
</style>
