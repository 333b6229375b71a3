<script lang="ts">
  import type { Offer } from './offers';

  interface Props {
    /** Each option's id is this, a dash and its position. */
    id: string;
    label: string;
    offers: Offer[];
    active: number;
  }

  const { id, label, offers, active }: Props = $props();
  const starts = $derived(
    offers.flatMap(({ group }, index) => (index === 0 || group !== offers[index - 1]?.group ? index : [])),
  );
</script>

<!-- The keyboard stays in the text, which moves through the list. -->
<div {id} role="listbox" aria-label={label} tabindex="-1" onmousedown={(event) => event.preventDefault()}>
  {#each starts as start, position (start)}
    {const group = $derived(offers[start]?.group)}
    <div role="group" aria-label={group}>
      {#if group}<div class="heading list-heading truncate" aria-hidden="true">{group}</div>{/if}
      {#each offers.slice(start, starts[position + 1]) as offer, offset (offset)}
        {const isActive = $derived(start + offset === active)}
        <button
          type="button"
          id="{id}-{start + offset}"
          class="popup-item"
          role="option"
          tabindex="-1"
          aria-selected={isActive}
          data-selected={isActive ? '' : undefined}
          onclick={offer.choose}
          {@attach (option: HTMLElement) => {
            if (isActive) option.scrollIntoView({ block: 'nearest' });
          }}
        >
          <strong class="truncate">{offer.label}</strong>
          <span class="note truncate">{offer.note}</span>
          <span class="truncate">{offer.description}</span>
        </button>
      {/each}
    </div>
  {/each}
</div>

<style>
  .heading {
    padding: 6px 10px 2px;
  }

  button {
    width: 100%;
    scroll-margin-block: 30px 4px;
  }

  strong {
    flex: none;
    max-width: 60%;
    font-weight: 600;
  }

  span {
    color: var(--muted);
  }

  .note {
    flex: 1 1 auto;
  }
</style>
