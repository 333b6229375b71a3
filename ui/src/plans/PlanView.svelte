<!-- A plan's changes by folder, a page at a time. With `onchange`, each can be unticked. -->
<script lang="ts">
  import { SvelteMap } from 'svelte/reactivity';
  import type { PlanRow } from '../api/bindings';
  import Pager from '../preview/Pager.svelte';
  import FilterField from '../shared/controls/FilterField.svelte';
  import GroupHeading from './GroupHeading.svelte';
  import { countLines, groupRows, PAGE_LINES, pageOf, splitPath, type Group } from './grouping';
  import PlanLine from './PlanLine.svelte';
  import Tick from './Tick.svelte';

  /** A plan of more rows starts with its groups closed, and has a filter. */
  const SHORT_PLAN = 20;
  /** One of no more rows than this starts with its diffs open. */
  const TINY_PLAN = 3;

  interface Props {
    label: string;
    /** The folder that the paths start from. */
    root: string;
    rows: PlanRow[];
    leftOut?: ReadonlySet<number>;
    onchange?: (leftOut: ReadonlySet<number>) => void;
  }

  const { label, root, rows, leftOut = new Set(), onchange }: Props = $props();
  const toggled = new SvelteMap<string, boolean>();
  let filter = $state('');
  let wantedPage = $state(1);
  let scroller = $state<HTMLElement>();

  const isLong = $derived(rows.length > SHORT_PLAN);
  const isFiltered = $derived(filter.trim() !== '');
  const groups = $derived(groupRows(rows, root, filter));
  const listed = $derived(groups.flatMap(({ positions }) => positions));
  const isOpen = ({ folder }: Group) => toggled.get(folder) ?? (!isLong || isFiltered || groups.length === 1);
  const pages = $derived(Math.max(Math.ceil(countLines(groups, isOpen) / PAGE_LINES), 1));
  const page = $derived(Math.min(wantedPage, pages));

  function turnTo(next: number) {
    wantedPage = next;
    if (scroller) scroller.scrollTop = 0;
  }

  function search(text: string) {
    filter = text;
    toggled.clear();
    turnTo(1);
  }

  function toggle(group: Group) {
    toggled.set(group.folder, !isOpen(group));
    // Its heading may have been a repeat, on a page that it no longer reaches.
    const before = countLines(groups.slice(0, groups.indexOf(group)), isOpen);
    wantedPage = Math.floor(before / PAGE_LINES) + 1;
  }
</script>

<div class="plan" role="group" aria-label={label}>
  {#if isLong}
    <div class="bar">
      {#if onchange && listed.length > 0}
        <Tick label={isFiltered ? 'All that match' : 'All changes'} positions={listed} {leftOut} {onchange} />
      {/if}
      <FilterField label="Filter by name" bind:value={() => filter, search} />
      <span class="hint" role="status">{isFiltered ? `${listed.length.toLocaleString()} found` : ''}</span>
      {#if pages > 1}<Pager noun="Page" {page} {pages} onchange={turnTo} />{/if}
    </div>
  {/if}
  <div bind:this={scroller} class="lines well">
    {#each pageOf(groups, isOpen, page) as { group, positions } (group.folder)}
      {const name = $derived(group.folder || splitPath(root, root).name || root)}
      <div class="group" role="group" aria-label={name}>
        <GroupHeading {name} {group} {leftOut} isOpen={isOpen(group)} ontoggle={() => toggle(group)}>
          {#if onchange}<Tick label="All in {name}" positions={group.positions} {leftOut} {onchange} />{/if}
        </GroupHeading>
        <ul class="rows">
          {#each positions as position (position)}
            {const row = $derived(rows[position])}
            {#snippet tick(label: string)}
              {#if onchange}<Tick {label} positions={[position]} {leftOut} {onchange} />{/if}
            {/snippet}
            {#if row}
              <PlanLine
                {row}
                {root}
                {tick}
                isLeftOut={leftOut.has(position)}
                showsDiffAtFirst={rows.length <= TINY_PLAN}
              />
            {/if}
          {/each}
        </ul>
      </div>
    {:else}
      <p class="card-empty">No change has that in its name.</p>
    {/each}
  </div>
</div>

<style>
  .plan {
    display: flex;
    flex-direction: column;
    gap: 6px;
  }

  .bar {
    display: flex;
    align-items: center;
    gap: 8px;
    white-space: nowrap;
  }

  .bar:has(:global([type='checkbox'])) {
    padding-left: 13px;
  }

  .plan > .lines.well {
    /* In a low window, an approval's buttons must still show under it. */
    max-height: clamp(120px, 100vh - 380px, 42vh);
    scroll-padding-top: 32px;
    background: none;
    font: var(--text-sm) / 1.4 var(--font);
    white-space: normal;
  }

  .group + .group {
    border-top: 1px solid var(--line);
  }

  /* The list scrolls, so a diff in it need not. */
  .plan .lines .rows :global(.well) {
    max-height: none;
  }
</style>
