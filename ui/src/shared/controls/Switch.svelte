<script lang="ts">
  import { Switch } from 'bits-ui';

  interface Props {
    label: string;
    /** The switch shows this and nothing else, so a change that fails leaves it where it was. */
    checked: boolean;
    disabled?: boolean;
    onchange: (checked: boolean) => void;
  }

  const { label, checked, disabled, onchange }: Props = $props();
</script>

<Switch.Root bind:checked={() => checked, onchange} {disabled} aria-label={label}>
  {#snippet child({ props })}
    <button {...props} class={{ checked }}><span></span></button>
  {/snippet}
</Switch.Root>

<style>
  button {
    flex: none;
    width: 34px;
    height: 20px;
    padding: 2px;
    border-radius: 10px;
    background: var(--line-strong);
    transition: background-color var(--quick);
  }

  button:disabled {
    opacity: 0.55;
  }

  span {
    display: block;
    width: 16px;
    height: 16px;
    border-radius: 50%;
    background: var(--on-accent);
    box-shadow: var(--shadow-soft);
    transition: translate var(--quick);
  }

  .checked {
    background: var(--accent);
  }

  .checked span {
    translate: 14px;
  }
</style>
