<script lang="ts">
  import type { WeatherCard } from '../../api/bindings';
  import { CloudSun } from '../../shared/icons';
  import { preferences } from '../../shared/state/preferences';
  import CardFrame from '../CardFrame.svelte';
  import { clockTime, longDate } from '../wall-clock';
  import CurrentConditions from './CurrentConditions.svelte';
  import DayStrip from './DayStrip.svelte';
  import HourChart from './HourChart.svelte';

  const { card }: { card: WeatherCard } = $props();
  const units = $derived(preferences.value?.units ?? card.units);
  const asked = $derived(card.days.find(({ date }) => date === card.date));
</script>

<CardFrame
  kind="Weather"
  icon={CloudSun}
  title={card.place}
  subtitle="As of {longDate(card.current.time)} · {clockTime(card.current.time)} local time"
  note={card.note}
  source={card.source}
>
  <CurrentConditions current={card.current} {units} />
  {#if card.hours.length > 0}
    <HourChart
      title={asked ? `${longDate(asked.date)} · ${asked.condition.text}` : 'The next hours'}
      hours={card.hours}
      {units}
    />
  {/if}
  {#if card.days.length > 0}<DayStrip days={card.days} asked={card.date} {units} />{/if}
</CardFrame>
