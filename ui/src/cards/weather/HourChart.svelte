<script lang="ts">
  import type { HourForecast, Units } from '../../api/bindings';
  import { degrees, temperature } from '../measures';
  import { clockHour, clockTime } from '../wall-clock';
  import { curve, heightScale } from './plot';

  /** Heights in the chart, from its top. */
  const Y = { emoji: 18, warmest: 48, coldest: 84, base: 110, hour: 127, end: 134 };
  const FULL_BAR = 20;
  const LABEL_WIDTH = 54;
  const INSET = 22;

  const { title, hours, units }: { title: string; hours: HourForecast[]; units: Units } = $props();
  const id = $props.id();
  let measured = $state(0);

  const width = $derived(Math.max(measured, 4 * LABEL_WIDTH));
  const step = $derived((width - 2 * INSET) / Math.max(hours.length - 1, 1));
  const labelEvery = $derived(Math.ceil(LABEL_WIDTH / step));
  const yOf = $derived(
    heightScale(
      hours.flatMap((hour) => hour.temperature_c ?? []),
      Y.warmest,
      Y.coldest,
    ),
  );
  const columns = $derived(
    hours.map((hour, index) => ({
      ...hour,
      x: INSET + index * step,
      y: hour.temperature_c === null ? null : yOf(hour.temperature_c),
    })),
  );
  const spots = $derived(columns.flatMap(({ x, y }) => (y === null ? [] : { x, y })));
  const line = $derived(curve(spots));

  function inWords({ time, condition, temperature_c, precipitation_chance }: HourForecast): string {
    const warmth = temperature_c === null ? [] : temperature(temperature_c, units);
    const chance = precipitation_chance === null ? [] : [`${precipitation_chance}% chance of precipitation`];
    return `${clockTime(time)}: ${[condition.text, ...warmth, ...chance].join(', ')}`;
  }
</script>

<figure>
  <figcaption>
    {title}
    {#if hours.some((hour) => hour.precipitation_chance)}<span class="legend">Chance of precipitation</span>{/if}
  </figcaption>
  <div bind:clientWidth={measured}>
    <svg width="100%" height={Y.end} viewBox="0 0 {width} {Y.end}" aria-hidden="true">
      <linearGradient {id} x2="0" y2="1">
        <stop stop-color="currentColor" stop-opacity="0.22" />
        <stop offset="1" stop-color="currentColor" stop-opacity="0" />
      </linearGradient>
      {#if spots.length > 1}
        <path d="{line}V{Y.base}H{spots[0]?.x}Z" fill="url(#{id})" />
        <path d={line} class="line" />
      {/if}
      <line x2={width} y1={Y.base} y2={Y.base} />
      {#each columns as column, index (index)}
        {const { x, y } = $derived(column)}
        {const bar = $derived(((column.precipitation_chance ?? 0) / 100) * FULL_BAR)}
        <g>
          <title>{inWords(column)}</title>
          <rect class="reach" x={x - step / 2} width={step} height={Y.base} rx="4" />
          <rect class="bar" x={x - 4} y={Y.base - bar} width="8" height={bar} rx="1.5" />
          {#if index % labelEvery === 0}
            <text class="emoji" {x} y={Y.emoji}>{column.condition.emoji}</text>
            {#if y !== null}
              <circle cx={x} cy={y} r="3" />
              <text class="degrees" {x} y={y - 9}>{degrees(column.temperature_c, units)}</text>
            {/if}
            <text {x} y={Y.hour}>{clockHour(column.time)}</text>
          {/if}
        </g>
      {/each}
    </svg>
  </div>
  <ul class="visually-hidden" aria-label="Hour by hour">
    {#each hours as hour, index (index)}<li>{inWords(hour)}</li>{/each}
  </ul>
</figure>

<style>
  figure {
    position: relative;
    padding: 10px 16px 6px;
  }

  figcaption {
    display: flex;
    justify-content: space-between;
    margin-bottom: 6px;
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .legend::before {
    display: inline-block;
    width: 8px;
    height: 8px;
    margin-right: 6px;
    border-radius: 2px;
    background: var(--rain);
    opacity: 0.55;
    content: '';
  }

  svg {
    display: block;
    color: var(--accent-text);
  }

  .line,
  circle {
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
  }

  circle {
    fill: var(--raised);
  }

  line {
    stroke: var(--line);
  }

  .reach {
    fill: transparent;
  }

  g:hover .reach {
    fill: var(--tint);
  }

  .bar {
    fill: var(--rain);
    opacity: 0.55;
  }

  text {
    fill: var(--muted);
    font-size: 11px;
    text-anchor: middle;
  }

  .emoji {
    font-size: 16px;
  }

  .degrees {
    fill: var(--text);
    font-size: var(--text-xs);
    font-weight: 600;
  }
</style>
