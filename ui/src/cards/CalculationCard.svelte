<script lang="ts">
  import type { Calculation } from '../api/bindings';
  import FigureCard from './FigureCard.svelte';

  const { card }: { card: Calculation } = $props();
</script>

<FigureCard
  kind="Calculation"
  above={card.expression}
  figure="{card.is_rounded ? '≈' : '='} {card.result}"
  exact={card.result}
/>
