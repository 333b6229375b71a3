<script lang="ts">
  import { onMount } from 'svelte';
  import { trackUnsaved } from '../unsaved/unsaved.svelte';

  interface Props {
    label: string;
    value: number;
    /** If it is whole, so must the value be. */
    min: number;
    max: number;
    /** Hears only of a valid number. */
    onchange: (value: number) => void;
  }

  const { label, value, min, max, onchange }: Props = $props();
  /** The field, while it holds a number that has not been passed on. */
  let pending: HTMLInputElement | undefined;

  onMount(() => {
    const stopTracking = trackUnsaved(() => (pending ? [label] : []));
    return () => {
      stopTracking();
      // A shortcut takes the field away with no change event.
      if (pending?.validity.valid) onchange(pending.valueAsNumber);
    };
  });
</script>

<input
  class="input"
  type="number"
  {min}
  {max}
  step={Number.isInteger(min) ? 1 : 'any'}
  required
  aria-label={label}
  {value}
  oninput={({ currentTarget: input }) => (pending = input.valueAsNumber === value ? undefined : input)}
  onchange={({ currentTarget: input }) => {
    pending = undefined;
    if (input.reportValidity()) onchange(input.valueAsNumber);
  }}
/>

<style>
  input {
    width: 92px;
  }
</style>
