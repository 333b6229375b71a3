<script lang="ts">
  import Choices from '../../shared/controls/Choices.svelte';
  import Field from '../../shared/controls/Field.svelte';
  import { capitalised } from '../words';

  const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

  let { every = $bindable(), at = $bindable() }: { every: string; at: string } = $props();
  const isWeekly = $derived(every !== '' && every !== 'day');
  const rhythms = $derived([
    { value: '', title: 'None' },
    { value: 'day', title: 'Daily' },
    { value: isWeekly ? every : 'monday', title: 'Weekly' },
  ]);
  const days = WEEKDAYS.map((value) => ({ value, title: capitalised(value.slice(0, 3)) }));
  const choose = (value: string) => (every = value);
</script>

<div class="stack">
  <p>Schedule</p>
  <Choices label="Schedule" options={rhythms} value={every} onchange={choose} />
  {#if isWeekly}<Choices label="Day" options={days} value={every} onchange={choose} />{/if}
  {#if every}
    <Field
      label="Time"
      placeholder="08:00"
      hint="From 00:00 to 23:59. It runs while Errand is open, and catches up once after a missed time."
      bind:value={at}
    />
  {/if}
</div>

<style>
  div {
    gap: 8px;
  }

  div :global(.input) {
    max-width: 88px;
  }

  p {
    font-size: var(--text-sm);
    font-weight: 500;
  }
</style>
