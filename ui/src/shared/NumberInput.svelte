<script lang="ts">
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
  onchange={({ currentTarget: input }) => {
    if (input.reportValidity()) onchange(input.valueAsNumber);
  }}
/>

<style>
  input {
    width: 92px;
  }
</style>
