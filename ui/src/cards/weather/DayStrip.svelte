<script lang="ts">
  import type { DayForecast, Units } from '../../api/bindings';
  import { Droplet } from '../../shared/icons';
  import { degrees } from '../measures';
  import { shortDate, weekday } from '../wall-clock';

  /** A smaller chance than this is not worth a mention. */
  const NOTABLE_CHANCE = 10;
  const DAYS_IN_A_ROW = 8;

  const { days, asked, units }: { days: DayForecast[]; asked: string | null; units: Units } = $props();
  const columns = $derived(Math.ceil(days.length / Math.ceil(days.length / DAYS_IN_A_ROW)));
</script>

<ul class="days" aria-label="The coming days" style:--columns={columns}>
  {#each days as { date, condition, high_c, low_c, precipitation_chance }, index (index)}
    <li aria-current={date === asked ? 'date' : undefined} title={condition.text}>
      <strong>{weekday(date)}</strong>
      <span>{shortDate(date)}</span>
      <span class="emoji" role="img" aria-label={condition.text}>{condition.emoji}</span>
      <span>
        <span class="visually-hidden">High</span>
        <strong>{degrees(high_c, units)}</strong>
        <span class="visually-hidden">low</span>
        {degrees(low_c, units)}
      </span>
      {#if precipitation_chance !== null && precipitation_chance >= NOTABLE_CHANCE}
        <span class="chance"><Droplet size={11} role="img" aria-label="Precipitation" />{precipitation_chance}%</span>
      {/if}
    </li>
  {/each}
</ul>

<style>
  ul.days {
    display: grid;
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
    padding: 6px;
  }

  li {
    position: relative;
    display: grid;
    align-content: start;
    justify-items: center;
    padding-block: 7px;
    border-radius: var(--radius-lg);
    color: var(--muted);
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  li[aria-current] {
    background: var(--accent-soft);
    box-shadow: inset 0 0 0 1px var(--accent-text);
  }

  strong {
    color: var(--text);
    font-size: var(--text-sm);
    font-weight: 600;
  }

  .emoji {
    margin-block: 2px;
    font-size: 22px;
  }

  .chance {
    display: flex;
    align-items: center;
    gap: 2px;
    color: var(--rain);
  }
</style>
