<script lang="ts">
  import type { LocalTime } from '../api/bindings';
  import FigureCard from './FigureCard.svelte';
  import { clockTime, longDate, utcOffset } from './wall-clock';

  const { card }: { card: LocalTime } = $props();

  // A zone with no name of its own is abbreviated as its offset.
  const zone = $derived([/^[a-z]/i.test(card.abbreviation) && card.abbreviation, utcOffset(card.datetime)]);
</script>

<FigureCard
  kind="Time"
  above={card.timezone.replaceAll('_', ' ')}
  figure={clockTime(card.datetime)}
  below={[longDate(card.datetime), ...new Set(zone)].filter(Boolean).join(' · ')}
  exact={card.datetime}
/>
