<script lang="ts">
  import type { Problem } from '../api/bindings';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import type { Trigger } from './completion.svelte';
  import OfferList from './OfferList.svelte';
  import type { Offer } from './offers';

  interface Props {
    id: string;
    kind: Trigger['kind'];
    offers: Offer[];
    active: number;
    /** Why some servers are missing from the list. */
    problems: Problem[];
    onretry: () => void;
  }

  const { id, kind, offers, active, problems, onretry }: Props = $props();
</script>

<!-- A click must leave the keyboard in the message, or the list would close under it. -->
<div class="popup" role="presentation" onmousedown={(event) => event.preventDefault()}>
  {#if offers.length > 0}
    <OfferList {id} label={kind === 'command' ? 'Commands' : 'Resources'} {offers} {active} />
  {/if}
  {#each problems as problem (problem)}<ProblemNotice tone="warning" {problem} {onretry} />{/each}
</div>

<style>
  .popup {
    position: absolute;
    inset: auto 0 calc(100% + 6px);
    gap: 4px;
    /* The percentage is the composer's height, which attachments add to. */
    max-height: min(428px, 100vh - 100% - 70px);
  }
</style>
