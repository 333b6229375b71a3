<script lang="ts">
  import type { CurrentWeather, Units } from '../../api/bindings';
  import { speed, temperature } from '../measures';

  const { current, units }: { current: CurrentWeather; units: Units } = $props();
  const { condition, temperature_c, feels_like_c, humidity, wind_kph, wind_direction } = $derived(current);
</script>

{#snippet measure(name: string, [first, second]: string[])}
  <div>
    <dt>{name}</dt>
    <dd class="first">{first}</dd>
    {#if second}<dd>{second}</dd>{/if}
  </div>
{/snippet}

<div class="now">
  <span class="emoji" aria-hidden="true">{condition.emoji}</span>
  <div class="headline">
    {#if temperature_c !== null}
      {const [first, second] = $derived(temperature(temperature_c, units))}
      <p class="temperature"><strong>{first}</strong> {second}</p>
    {/if}
    <p>{condition.text}</p>
  </div>
  <dl>
    {#if feels_like_c !== null}{@render measure('Feels like', temperature(feels_like_c, units))}{/if}
    {#if humidity !== null}{@render measure('Humidity', [`${Math.round(humidity)}%`])}{/if}
    {#if wind_kph !== null}{@render measure(`Wind ${wind_direction ?? ''}`, speed(wind_kph, units))}{/if}
  </dl>
</div>

<style>
  .now {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 14px;
    padding: 14px 20px 14px 16px;
    background: linear-gradient(110deg, var(--accent-soft), transparent 75%);
  }

  .emoji {
    font-size: clamp(38px, 7cqw, 50px);
    line-height: 1;
  }

  .headline {
    flex: 1;
  }

  .temperature {
    color: var(--muted);
    font-size: var(--text-lg);
    line-height: 1.15;
    white-space: nowrap;
  }

  strong {
    margin-right: 4px;
    color: var(--text);
    font-size: clamp(30px, 6cqw, 40px);
    font-weight: 600;
    letter-spacing: -0.025em;
  }

  dl {
    display: flex;
    gap: clamp(14px, 4cqw, 32px);
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .first {
    color: var(--text);
    font-size: var(--text-reading);
    font-weight: 600;
  }
</style>
