<script lang="ts">
  import CopyButton from '../shared/controls/CopyButton.svelte';

  interface Props {
    kind: string;
    above: string;
    figure: string;
    below?: string;
    /** What Copy takes, which is the figure in its exact form. */
    exact: string;
  }

  const { kind, above, figure, below, exact }: Props = $props();
</script>

<section class="card-surface" aria-label="{kind}: {above}">
  <div>
    <p class="hint">{above}</p>
    <p class={['figure', { long: figure.length > 40 }]}>{figure}</p>
    {#if below}<p class="hint">{below}</p>{/if}
  </div>
  <CopyButton text={exact} label="Copy result" />
</section>

<style>
  section {
    display: flex;
    align-items: flex-start;
    align-self: flex-start;
    justify-content: space-between;
    gap: 20px;
    min-width: 260px;
    padding: 12px 10px 12px 16px;
    overflow-wrap: anywhere;
  }

  .figure {
    font-size: 26px;
    font-weight: 600;
    letter-spacing: -0.015em;
    line-height: 1.35;
  }

  .long {
    max-height: 200px;
    overflow-y: auto;
    font-size: var(--text-reading);
    letter-spacing: 0;
  }
</style>
